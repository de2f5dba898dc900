//! An exported function.

use crate::Member;
use crate::member::{argument_of, name_of};
use syn::{Error, FnArg, Ident, ItemFn, Pat, Result, ReturnType};

/// A function under `#[export]`.
pub struct Function {
    /// Its symbol.
    pub name: Ident,
    /// The lines of its comment.
    pub docs: Vec<String>,
    /// Its parameters.
    pub parameters: Vec<Member>,
    /// The `T` of `Result<T>`, which C gets through a last parameter, `result`.
    pub result: Option<Ident>,
}

impl Function {
    /// Reads a declaration.
    pub fn parse(item: &ItemFn) -> Result<Self> {
        let parameter = |input: &FnArg| {
            if let FnArg::Typed(typed) = input
                && let Pat::Ident(pattern) = &*typed.pat
            {
                return Member::parse(&pattern.ident, &typed.attrs, &typed.ty);
            }
            Err(Error::new_spanned(input, "a parameter needs a plain name"))
        };
        let ReturnType::Type(_, returned) = &item.sig.output else {
            return Err(Error::new_spanned(&item.sig, "every function returns a `Result`"));
        };
        Ok(Self {
            name: item.sig.ident.clone(),
            docs: crate::docs(&item.attrs),
            parameters: item.sig.inputs.iter().map(parameter).collect::<Result<_>>()?,
            result: argument_of(returned, "Result").and_then(name_of),
        })
    }

    /// Its parameters in C, each with its type as Rust spells it.
    pub fn lowered(&self) -> Vec<(String, String)> {
        let result = self.result.as_ref().map(|result| ("result".to_owned(), format!("*mut {result}")));
        self.parameters.iter().flat_map(Member::lowered).chain(result).collect()
    }
}
