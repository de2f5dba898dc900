//! The result does not depend on frame rate, scale, or how the character got where it is.

use crate::support::*;
use kke_core::Rng;
use kke_jiggle::*;

/// Over six seconds of jogging, in degrees. `place` poses the actor for a position of the hips.
fn rms_swing(mut actor: Actor, mut next_dt: impl FnMut() -> f32, place: impl Fn(&mut Actor, Vec3) -> Placement) -> f32 {
    let (mut time, mut sum) = (0.0_f64, 0.0);
    while time < 6.0 {
        let dt = next_dt();
        time += f64::from(dt);
        let placement = place(&mut actor, jog(time as f32));
        actor.try_frame(placement, dt).unwrap();
        sum += actor.swings_and_stretches().iter().map(|(swing, _)| swing * swing * dt).sum::<f32>();
    }
    (sum / time as f32).sqrt()
}

fn plainly(_: &mut Actor, position: Vec3) -> Placement {
    Placement::new(position)
}

fn default_tail() -> Actor {
    Actor::new(tail(), &chain_with(JiggleSettings::DEFAULT))
}

#[test]
fn the_same_motion_at_any_frame_rate_with_uneven_frames_and_in_slow_motion() {
    for settings in [JiggleSettings::DEFAULT, JiggleSettings::BREAST, JiggleSettings::CLOTH] {
        let actor = Actor::new(tail(), &chain_with(settings));
        let reference = rms_swing(actor.clone(), || FRAME, plainly);
        assert!(reference > 5.0);
        // The last is 60 fps slowed fifty times.
        for fps in [24.0, 30.0, 144.0, 240.0, 300.0, 3000.0] {
            assert_near(rms_swing(actor.clone(), || 1.0 / fps, plainly), reference, 0.03);
        }
        let mut rng = Rng::new(3);
        assert_near(rms_swing(actor, || rng.range(0.001, 0.04), plainly), reference, 0.03);
    }
}

#[test]
fn low_frame_rates_swing_as_far_as_sixty_frames_a_second() {
    use JiggleSettings as Preset;
    for settings in [Preset::DEFAULT, Preset::BREAST, Preset::GLUTE, Preset::HAIR, Preset::EAR, Preset::CLOTH] {
        // With no gravity, whose sag is the same at any rate and would hide an error.
        for bones in [2, 5] {
            let actor = Actor::new(strand(bones, [0.0, 0.0, -0.15]), &chain_with(settings.with_gravity(0.0)));
            let reference = rms_swing(actor.clone(), || FRAME, plainly);
            for (fps, share) in [(22.0, 0.03), (20.0, 0.03), (15.0, 0.06), (12.0, 0.08), (10.0, 0.1)] {
                assert_near(rms_swing(actor.clone(), || 1.0 / fps, plainly), reference, share);
            }
            let mut rng = Rng::new(3);
            assert_near(rms_swing(actor, || rng.range(0.02, 0.09), plainly), reference, 0.06);
        }
    }
}

#[test]
fn a_sway_of_any_pace_swings_as_far_at_twenty_frames_a_second() {
    use JiggleSettings as Preset;
    let presets = [Preset::DEFAULT, Preset::BREAST, Preset::GLUTE, Preset::HAIR, Preset::EAR, Preset::CLOTH];
    for settings in presets.into_iter().chain([Preset::SKIN_ZONE, Preset::DEFAULT.with_stiffness(0.9)]) {
        let settings = settings.with_gravity(0.0);
        let def = chain_with(settings).with_zone(ZoneDef::new(0, Vec3::Y, 0.1).with_settings(settings));
        for hertz in [1.5, 3.1, 3.9, 4.0] {
            for (bones, reach) in [(1, 0.02), (2, 0.05), (5, 0.01), (5, 0.1)] {
                // The root mean squares of the chain's swing and of the zone's.
                let swings = |fps: f32| {
                    let mut actor = Actor::new(strand(bones, [0.0, 0.0, -0.15]), &def);
                    let squares = (0..4 * fps as usize).map(|frame| {
                        let phase = std::f32::consts::TAU * hertz * frame as f32 / fps;
                        actor.frame_at(Vec3::X * reach * phase.sin(), 1.0 / fps);
                        let zone = actor.rig.state().zones().next().unwrap().offset;
                        [actor.swing().powi(2), zone.length_squared()]
                    });
                    let settled = Vec::from_iter(squares).split_off(fps as usize);
                    [0, 1].map(|part| (settled.iter().map(|squares| squares[part]).sum::<f32>() / fps).sqrt())
                };
                let (slow, fast) = (swings(20.0), swings(60.0));
                let shares = [0, 1].map(|part| slow[part] / fast[part]);
                assert!(
                    shares.iter().all(|share| (0.9..1.1).contains(share)),
                    "{hertz} Hz, {bones} bones, {reach} m: {shares:?} with {settings:?}"
                );
            }
        }
    }
}

#[test]
fn slow_motion_is_smooth_between_steps() {
    let (mut actor, dt) = (default_tail(), FRAME / 20.0);
    actor.warm_up();
    let moves: Vec<f32> = (1..400)
        .map(|frame| {
            let before = actor.points();
            actor.frame_at(jog(1.0 + frame as f32 * dt), dt);
            furthest_apart(&before, &actor.points())
        })
        .collect();
    let mean = moves.iter().sum::<f32>() / moves.len() as f32;
    assert!(moves.iter().all(|&moved| moved > 0.0 && moved < 3.0 * mean));
}

#[test]
fn a_character_moves_alike_at_any_scale_however_it_is_scaled() {
    let def = RigDef::new().with_chain(ChainDef::new(1));
    let reference = rms_swing(Actor::new(tail(), &def), || FRAME, plainly);
    for scale in [0.01, 10.0] {
        let placed = |_: &mut Actor, at: Vec3| Placement::new(at * scale).with_scale(scale);
        let by_root_bone = |actor: &mut Actor, at: Vec3| {
            actor.animated[0] = BoneTransform::new((at + Vec3::Y) * scale, Quat::IDENTITY, Vec3::splat(scale));
            Placement::default()
        };
        let modelled = strand(4, [0.0, 0.0, -0.15 * scale]);
        assert_near(rms_swing(Actor::new(tail(), &def), || FRAME, placed), reference, 0.005);
        assert_near(rms_swing(Actor::new(tail(), &def), || FRAME, by_root_bone), reference, 0.005);
        assert_near(
            rms_swing(Actor::new(modelled, &def), || FRAME, |_, at| Placement::new(at * scale)),
            reference,
            0.005,
        );
    }
}

#[test]
fn the_first_frames_give_no_kick_even_at_speed() {
    for speed in [0.0, 6.0, 150.0] {
        let mut actor = Actor::new(tail(), &chain_with(weightless().with_air_drag(0.0)));
        for frame in 0..60 {
            actor.frame_at(Vec3::X * (40.0 + speed * frame as f32 * FRAME), FRAME);
            assert!(actor.swing() < 0.1, "{} at {speed} m/s", actor.swing());
        }
    }
    let mut actor = default_tail();
    let swings: Vec<f32> = (0..200).map(|_| (actor.frame_at(Vec3::ZERO, FRAME), actor.swing()).1).collect();
    assert!(swings[0] == 0.0 && swings.iter().all(|&swing| swing < 1.25 * swings[199]), "gravity eases in");
}

#[test]
fn a_teleport_gives_no_kick() {
    let mut actor = Actor::new(tail(), &chain_with(weightless()));
    let far = actor.warm_up() + Vec3::X * 2.0;
    assert!(actor.swing() > 1.0);
    for _ in 0..30 {
        actor.frame_at(far, FRAME);
        assert_eq!(actor.jiggled, actor.animated);
    }
}

#[test]
fn a_character_placed_in_its_second_frame_gets_no_kick() {
    let mut actor = Actor::new(tail(), &chain_with(weightless()));
    actor.frame_at(Vec3::ZERO, FRAME);
    for _ in 0..30 {
        actor.frame_at(Vec3::X * 300.0, FRAME);
        assert!(actor.swing() < 1e-3);
    }
}

#[test]
fn pauses_and_hitches_at_steady_speed_give_no_kick() {
    let mut actor = Actor::new(tail(), &chain_with(weightless().with_air_drag(0.0)));
    let mut x = 0.0;
    // Each is the time reported and the time for which the character really moved.
    for (dt, moved) in [(10.0, FRAME), (10.0, 10.0), (0.2, 0.2), (0.0, 0.0), (f32::MAX, 0.0)] {
        for (dt, moved) in [(FRAME, FRAME); 20].into_iter().chain([(dt, moved)]) {
            x += 5.0 * moved;
            actor.frame_at(Vec3::X * x, dt);
            assert!(actor.swing() < 0.05, "{} after {dt} s", actor.swing());
        }
    }
}

#[test]
fn a_long_frame_runs_all_its_steps() {
    for steps in [5, 9, 22] {
        let mut hitched = default_tail();
        hitched.stand(Vec3::ZERO, 3.0);
        hitched.wind = Vec3::X * 5.0;
        let mut smooth = hitched.clone();
        hitched.frame_at(Vec3::ZERO, steps as f32 / 90.0);
        (0..steps).for_each(|_| smooth.frame_at(Vec3::ZERO, 1.0 / 90.0));
        assert!(smooth.swing() > 1.0 && furthest_apart(&hitched.points(), &smooth.points()) < 1e-5);
    }
}

#[test]
fn a_lift_or_a_car_at_steady_speed_causes_no_wobble() {
    for velocity in [Vec3::Y * 3.0, Vec3::X * 30.0] {
        let (mut actor, mut rng, mut time, mut settled) = (default_tail(), Rng::new(1), 0.0_f64, Vec::new());
        while time < 5.0 {
            let dt = rng.range(0.004, 0.03);
            time += f64::from(dt);
            actor.frame_at(velocity * time as f32, dt);
            if time < 4.0 {
                settled = actor.points();
            }
            assert!(furthest_apart(&settled, &actor.points()) < 2e-4);
        }
    }
}

#[test]
fn the_motion_of_a_frame_of_reference_is_not_felt() {
    let (mut rider, mut walker) = (default_tail(), default_tail());
    for frame in 0..120 {
        let time = frame as f32 * FRAME;
        let car = Transform::new([20.0 * time * time, (9.0 * time).sin(), 0.0], Quat::from_rotation_y(time));
        rider.try_frame(Placement::new(car * Transform::at(jog(time))).with_frame(car), FRAME).unwrap();
        walker.frame_at(jog(time), FRAME);
        assert!(furthest_apart(&rider.points(), &walker.points()) < 5e-4);
    }
    assert!(walker.swing() > 1.0);
}
