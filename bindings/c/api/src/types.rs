//! Structs and enums.

use crate::Member;
use heck::ToSnakeCase;
use quote::format_ident;
use syn::parse::{Parse, ParseStream};
use syn::{Expr, Field, Ident, ItemEnum, ItemFn, ItemStruct, Result, Token, Type, parse_quote};

/// What a struct is for, which decides how it may change. Each is an attribute of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A small thing that goes both ways, and never changes.
    Value,
    /// A value that has the very layout of a Rust type, so that arrays of it need no copy.
    Alias,
    /// An input that starts with its own size, and grows at its end.
    Def,
    /// An output, which grows into its spare words.
    Record,
    /// The id of something that the caller creates and destroys.
    Object,
    /// The id of something in a world.
    Handle,
}

impl Role {
    /// The role that an attribute names.
    pub fn named(attribute: &str) -> Option<Self> {
        let roles = [Self::Value, Self::Alias, Self::Def, Self::Record, Self::Object, Self::Handle];
        roles.into_iter().find(|role| format!("{role:?}").to_lowercase() == attribute)
    }
}

/// The argument of an attribute: nothing, `Native`, or `Native = base`.
#[derive(Default)]
pub struct Mirror {
    /// The Rust type that it stands for. Fields and variants are matched by name.
    pub native: Option<Type>,
    /// A value of that type, which gives the defaults.
    pub base: Option<Expr>,
}

impl Parse for Mirror {
    fn parse(input: ParseStream) -> Result<Self> {
        let native = (!input.is_empty()).then(|| input.parse()).transpose()?;
        let base = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { native, base })
    }
}

/// A struct of the API.
pub struct Struct {
    /// What it is for.
    pub role: Role,
    /// Without C's prefix.
    pub name: Ident,
    /// What its functions' names begin with, after `kke_`: `soft_asset` for `SoftAssetId`.
    pub stem: String,
    /// The lines of its comment.
    pub docs: Vec<String>,
    /// Those that were declared, and those that its role adds.
    pub fields: Vec<Member>,
}

impl Struct {
    /// Reads a declaration.
    pub fn parse(role: Role, item: &ItemStruct) -> Result<Self> {
        let mut fields = Vec::from_iter(item.fields.iter().cloned());
        match role {
            Role::Def => fields.insert(
                0,
                parse_quote!(
                    /// The size of this struct as the caller knows it. Leave it as the defaults set it.
                    #[apart] #[default(size_of::<Self>() as u32)] size: u32
                ),
            ),
            Role::Object => fields.push(parse_quote!(
                /// Zero in a null id.
                value: u32
            )),
            Role::Handle => fields.extend([
                parse_quote!(
                    /// A small number for indexing tables of your own. It is used again after a removal.
                    index: u32
                ),
                parse_quote!(
                    /// Tells apart the things that have had this index.
                    generation: u32
                ),
            ]),
            Role::Value | Role::Alias | Role::Record => {}
        }
        let member = |field: &Field| Member::parse(field.ident.as_ref().expect("a name"), &field.attrs, &field.ty);
        let fields = fields.iter().map(member).collect::<Result<_>>()?;
        let stem = item.ident.to_string().trim_end_matches("Id").to_snake_case();
        Ok(Self { role, stem, name: item.ident.clone(), docs: crate::docs(&item.attrs), fields })
    }

    /// The function that every struct of its role has.
    pub fn implied(&self) -> Option<ItemFn> {
        let (name, stem) = (&self.name, format_ident!("{}", self.stem));
        let (init, destroy) = (format_ident!("kke_{stem}_init"), format_ident!("kke_{stem}_destroy"));
        match self.role {
            Role::Def => Some(parse_quote! {
                /// Fills in the defaults, once `size` is set. It is for languages that cannot call inline functions.
                fn #init() -> Result<#name> {
                    Ok(Default::default())
                }
            }),
            Role::Object => Some(parse_quote! {
                /// Lets go of it, and makes its id stale. Whatever was made from it lives on.
                fn #destroy(#stem: #name) -> Result {
                    crate::boundary::objects::destroy(#stem)
                }
            }),
            _ => None,
        }
    }
}

/// An enum under `#[choice]`. Its variants count from zero, so new ones go last.
pub struct Choice {
    /// Without C's prefix.
    pub name: Ident,
    /// The lines of its comment.
    pub docs: Vec<String>,
    /// Each variant, with its comment.
    pub variants: Vec<(Ident, Vec<String>)>,
}

impl Choice {
    /// Reads a declaration.
    pub fn parse(item: &ItemEnum) -> Self {
        let variants = item.variants.iter().map(|variant| (variant.ident.clone(), crate::docs(&variant.attrs)));
        Self { name: item.ident.clone(), docs: crate::docs(&item.attrs), variants: variants.collect() }
    }
}
