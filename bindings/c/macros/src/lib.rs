//! The attributes in which the C API is written. All that is unsafe about it is here and in its `boundary` module.
//!
//! kke-c-api's `Form` lists the types that may cross, and its `Marks` the attributes of a parameter or a field.

mod functions;
mod mirror;
mod types;

use kke_c_api::Role;
use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Exports a safe function that returns a `Result`, behind the guard and with every argument checked.
#[proc_macro_attribute]
pub fn export(_: TokenStream, item: TokenStream) -> TokenStream {
    functions::export(parse_macro_input!(item)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// An enum without fields. `#[choice(Native)]` casts to and from the variants of the same names.
#[proc_macro_attribute]
pub fn choice(mirror: TokenStream, item: TokenStream) -> TokenStream {
    types::choice(&parse_macro_input!(mirror), &parse_macro_input!(item)).into()
}

macro_rules! roles {
    ($($(#[$doc:meta])* $attribute:ident => $role:ident,)*) => {$(
        $(#[$doc])*
        #[proc_macro_attribute]
        pub fn $attribute(mirror: TokenStream, item: TokenStream) -> TokenStream {
            let expanded = types::structure(Role::$role, &parse_macro_input!(mirror), &parse_macro_input!(item));
            expanded.unwrap_or_else(syn::Error::into_compile_error).into()
        }
    )*};
}

roles! {
    /// A struct that never changes. `#[value(Native = base)]` casts both ways, field by field.
    value => Value,
    /// `#[alias(Native)]` describes a Rust type whose layout is already C's.
    alias => Alias,
    /// A definition, which may grow at its end. `#[def(Native = base)]` takes its defaults from `base`.
    def => Def,
    /// An output, which ends in spare words. `#[record(Native)]` is cast from that type.
    record => Record,
    /// `#[object(Native)]` is the id of a `Native` that the caller owns.
    object => Object,
    /// `#[handle(Native)]` is one of kke's handles, together with its world.
    handle => Handle,
}

/// What the boundary lets through for a member, as an expression.
fn rules(member: &kke_c_api::Member) -> proc_macro2::TokenStream {
    let kke_c_api::Marks { optional, unbounded, lenient, .. } = member.marks;
    quote::quote!(crate::boundary::Rules { optional: #optional, unbounded: #unbounded, lenient: #lenient })
}
