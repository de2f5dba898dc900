//! The declarations of the C API as data. The macros expand them, and the generator writes them out for C and C#, so
//! the three cannot disagree.

mod function;
mod member;
mod types;

pub use function::Function;
pub use member::{Form, Marks, Member};
pub use types::{Choice, Mirror, Role, Struct};

use syn::{Attribute, Expr, Lit};

/// The lines of a doc comment.
pub fn docs(attributes: &[Attribute]) -> Vec<String> {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    };
    attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(line).collect()
}
