//! Copies between a C type and the Rust type that it stands for, by the names of fields and variants.

use kke_c_api::{Form, Member, Mirror, Role, Struct};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, Type};

pub fn variants(name: &Ident, native: &Type, variants: &[&Ident]) -> TokenStream {
    quote! {
        impl Cast<#native> for #name {
            fn cast(&self) -> #native {
                match self { #(Self::#variants => #native::#variants),* }
            }
        }
        impl Cast<#name> for #native {
            #[allow(unreachable_patterns)]
            fn cast(&self) -> #name {
                match self { #(Self::#variants => #name::#variants,)* _ => unreachable!("C has no name for {self:?}") }
            }
        }
    }
}

/// `Default`; `mirror` from the Rust type; and for an input `copy_to` it, and `mirrored` where there is a base.
/// If no field is apart, those are also casts.
pub fn fields(declared: &Struct, Mirror { native, base }: &Mirror) -> TokenStream {
    let name = &declared.name;
    let defaults = declared.fields.iter().map(default);
    let blank = quote!(Self { #(#defaults),* });
    let Some(native) = native else {
        return quote!(impl Default for #name { fn default() -> Self { #blank } });
    };

    let is_copied = |field: &&Member| !field.marks.apart && !matches!(field.form, Form::Spare(_));
    let copied = Vec::from_iter(declared.fields.iter().filter(is_copied));
    let is_whole = declared.fields.iter().all(|field| !field.marks.apart || field.name == "size");
    let (imports, exports): (Vec<_>, Vec<_>) = copied.iter().copied().map(copies).unzip();

    let default = base.as_ref().map_or(blank.clone(), |base| quote!(Self::mirror(&#base)));
    let copy_to =
        (declared.role != Role::Record).then(|| quote!(pub fn copy_to(&self, native: &mut #native) { #(#exports)* }));
    let mirrored = base.as_ref().map(
        |base| quote!(pub fn mirrored(&self) -> #native { let mut native = #base; self.copy_to(&mut native); native }),
    );
    let cast_in =
        is_whole.then(|| quote!(impl Cast<#name> for #native { fn cast(&self) -> #name { #name::mirror(self) } }));
    let cast_out = (is_whole && base.is_some())
        .then(|| quote!(impl Cast<#native> for #name { fn cast(&self) -> #native { self.mirrored() } }));
    quote! {
        impl Default for #name { fn default() -> Self { #default } }
        #[allow(dead_code, reason = "most types are copied one way only")]
        impl #name {
            pub fn mirror(native: &#native) -> Self { let mut own = #blank; #(#imports)* own }
            #copy_to #mirrored
        }
        #cast_in #cast_out
    }
}

fn default(field: &Member) -> TokenStream {
    let (name, flag) = (&field.name, format_ident!("has_{}", field.name));
    let value = field.default.as_ref().map_or(quote!(Default::default()), |value| quote!(#value));
    let flag = (field.form == Form::Maybe).then(|| quote!(#flag: false,));
    quote!(#flag #name: #value)
}

/// The statements that copy a field from Rust, and to it. Nothing that points into Rust's memory goes to C.
fn copies(field: &Member) -> (TokenStream, TokenStream) {
    let (name, flag) = (&field.name, format_ident!("has_{}", field.name));
    match field.form {
        Form::Maybe => (
            quote!(if let Some(value) = &native.#name { (own.#flag, own.#name) = (true, value.cast()); }),
            quote!(native.#name = self.#flag.then(|| self.#name.cast());),
        ),
        Form::Text | Form::Slice => (quote!(), quote!(native.#name = self.#name.cast();)),
        _ => (quote!(own.#name = native.#name.cast();), quote!(native.#name = self.#name.cast();)),
    }
}
