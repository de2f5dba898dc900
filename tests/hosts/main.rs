//! The contract of `RigidHost`, held against each host that kke ships.

mod contract;
mod rapier_game;
mod rapier_rules;

macro_rules! on_each_host {
    ($($test:ident),* $(,)?) => {
        mod on_kke_rigid {
            $(#[test] fn $test() { crate::contract::$test(kke::rigid::RigidWorld::default()) })*
        }
        mod on_rapier {
            $(#[test] fn $test() { crate::contract::$test(kke::bridge::RapierHost::default()) })*
        }
    };
}

on_each_host!(
    a_body_reads_back_as_it_was_given,
    stale_handles_are_refused,
    bad_input_changes_nothing,
    a_resting_body_reports_its_weight_and_then_sleeps,
    a_hit_reports_the_momentum_that_it_took,
    sliding_friction_is_in_the_impulse,
    a_fast_ball_does_not_pass_through_a_free_pane,
    a_new_shape_keeps_the_frame_and_brings_its_mass,
    changing_a_support_wakes_its_load,
    an_inactive_body_waits_to_be_activated,
    options_of_a_body_take_effect,
    a_stack_can_be_put_to_sleep_and_still_touches,
    what_must_not_sleep_keeps_its_stack_awake,
    two_materials_combine_alike_on_every_host,
    a_wrench_lasts_one_step,
    new_groups_take_effect,
    groups_filter_contacts_and_rays,
    queries_see_a_change_before_the_next_step,
    a_blast_gives_any_mass_the_same_speed,
    shifting_the_origin_wakes_nothing,
    every_kind_of_shape_rests_on_a_mesh,
    a_contact_names_its_triangle,
);
