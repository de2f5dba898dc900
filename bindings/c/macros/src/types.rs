//! From a declaration to a type with C's layout, and the checks of what C passes for it.

use crate::{functions, mirror};
use kke_c_api::{Choice, Form, Member, Mirror, Role, Struct};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, ItemEnum, ItemStruct, Result};

pub fn choice(mirror: &Mirror, item: &ItemEnum) -> TokenStream {
    let Choice { name, variants, .. } = Choice::parse(item);
    let (variants, count) = (Vec::from_iter(variants.iter().map(|variant| &variant.0)), variants.len() as u32);
    let casts = mirror.native.as_ref().map(|native| mirror::variants(&name, native, &variants));
    quote! {
        #[repr(u32)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(dead_code, reason = "C makes them")]
        pub enum #name { #[default] #(#variants),* }

        #[allow(unsafe_code)]
        unsafe impl crate::boundary::Input for #name {
            unsafe fn check(value: *const Self, _: crate::boundary::Rules) -> Result {
                crate::boundary::check_choice(unsafe { value.cast::<u32>().read() }, #count)
            }
        }
        #casts
    }
}

pub fn structure(role: Role, mirror: &Mirror, item: &ItemStruct) -> Result<TokenStream> {
    let declared = Struct::parse(role, item)?;
    let (name, native) = (&declared.name, &mirror.native);
    let (names, types): (Vec<_>, Vec<_>) = declared.fields.iter().flat_map(stored).unzip();
    let checks = declared.fields.iter().map(check);
    let implied = declared.implied().map(functions::export).transpose()?;

    let is_id = matches!(role, Role::Object | Role::Handle);
    let order = is_id.then(|| quote!(#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]));
    let definition = match role {
        Role::Alias => quote!(pub type #name = #native;),
        _ => quote!(#[repr(C)] #[derive(Clone, Copy)] #order pub struct #name { #(pub #names: #types),* }),
    };
    let is_not_null = (role == Role::Object).then(|| quote!(crate::boundary::check_id((*value).value, rules)?;));
    let sizes = (role == Role::Def).then(|| {
        quote! {
            const SIZES: &[usize] = &[#(std::mem::offset_of!(Self, #names),)* size_of::<Self>()];
        }
    });
    let plain = (role != Role::Def).then(|| quote!(impl crate::boundary::Plain for #name {}));
    let conversions = match role {
        Role::Alias => quote!(),
        Role::Object => quote!(crate::boundary::object!(#name, #native);),
        Role::Handle => native.iter().map(|native| quote!(crate::boundary::handle!(#name, #native);)).collect(),
        Role::Value | Role::Def | Role::Record => mirror::fields(&declared, mirror),
    };
    Ok(quote! {
        #definition

        #[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
        unsafe impl crate::boundary::Input for #name {
            #sizes
            unsafe fn check(value: *const Self, rules: crate::boundary::Rules) -> Result {
                unsafe { #is_not_null #(#checks)* }
                Ok(())
            }
        }
        #plain #conversions #implied
    })
}

/// The Rust fields that hold a member.
fn stored(field: &Member) -> Vec<(Ident, TokenStream)> {
    let (name, item) = (field.name.clone(), &field.item);
    match field.form {
        Form::Maybe => vec![(format_ident!("has_{name}"), quote!(bool)), (name, quote!(#item))],
        Form::Text => vec![(name, quote!(Text))],
        Form::Slice => vec![(name, quote!(Slice<#item>))],
        Form::Spare(words) => vec![(name, quote!([u32; #words]))],
        _ => vec![(name, quote!(#item))],
    }
}

fn check(field: &Member) -> TokenStream {
    let own = crate::rules(field);
    let check = |name: &Ident, rules: TokenStream| {
        let label = name.to_string();
        quote!(crate::boundary::Input::check(&raw const (*value).#name, #rules).map_err(|error| error.inside(#label))?;)
    };
    match field.form {
        Form::Spare(_) => quote!(),
        Form::Maybe => {
            let flag = format_ident!("has_{}", field.name);
            let flag_check = check(&flag, quote!(rules));
            let value_check = check(&field.name, quote!(rules.or(#own).lenient_unless((*value).#flag)));
            quote!(#flag_check #value_check)
        }
        _ => check(&field.name, quote!(rules.or(#own))),
    }
}
