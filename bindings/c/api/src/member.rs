//! A parameter of a function, or a field of a struct.

use syn::{Attribute, Error, Expr, GenericArgument, Ident, PathArguments, Result, Type};

/// How a member crosses the boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// `T`, by value.
    Value,
    /// `Option<T>`, as a field: a flag `has_NAME`, and the value.
    Maybe,
    /// `&T` or `Option<&T>`: a pointer to a definition.
    Pointer,
    /// `&str` or `Text`: UTF-8 that ends in a zero.
    Text,
    /// `&[T]` or `Slice<T>`: a pointer and a count.
    Slice,
    /// `&mut [T]`: the same, read and then written.
    SliceMut,
    /// `&mut List<T>`: the caller's buffer, its capacity, and where to put the count.
    List,
    /// `[u32; N]`: words that a record may grow into.
    Spare(usize),
}

/// The attributes that a member may have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// `#[optional]`: the id or the pointer may be null.
    pub optional: bool,
    /// `#[unbounded]`: its numbers may be infinite.
    pub unbounded: bool,
    /// `#[lenient]`: the function has an answer for any number or id.
    pub lenient: bool,
    /// `#[required]`: no default makes sense, so C#'s constructor asks for it.
    pub required: bool,
    /// `#[apart]`: it is converted by hand, and not copied from the Rust field of its name.
    pub apart: bool,
}

/// A parameter or a field.
#[derive(Clone)]
pub struct Member {
    /// As it is in Rust and C.
    pub name: Ident,
    /// The lines of its comment.
    pub docs: Vec<String>,
    /// The type of the value, or of each item.
    pub item: Ident,
    /// How it crosses.
    pub form: Form,
    /// What its attributes say.
    pub marks: Marks,
    /// From `#[default(...)]`.
    pub default: Option<Expr>,
}

impl Member {
    pub(crate) fn parse(name: &Ident, attributes: &[Attribute], declared: &Type) -> Result<Self> {
        let find = |name| attributes.iter().find(|attribute| attribute.path().is_ident(name));
        let [optional, unbounded, lenient, required, apart] =
            ["optional", "unbounded", "lenient", "required", "apart"].map(|name| find(name).is_some());
        let unknown = || Error::new_spanned(declared, "this type cannot cross into C");
        let (form, item) = classify(declared).ok_or_else(unknown)?;
        let optional = optional || form == Form::Pointer && argument_of(declared, "Option").is_some();
        Ok(Self {
            name: name.clone(),
            docs: crate::docs(attributes),
            item,
            form,
            marks: Marks { optional, unbounded, lenient, required, apart },
            default: find("default").map(Attribute::parse_args).transpose()?,
        })
    }

    /// The parameters or fields that it is in C, each with its type as Rust spells it.
    pub fn lowered(&self) -> Vec<(String, String)> {
        let (name, item) = (self.name.to_string(), &self.item);
        let count = (format!("{name}_count"), "usize".to_owned());
        match self.form {
            Form::Value => vec![(name, item.to_string())],
            Form::Maybe => vec![(format!("has_{name}"), "bool".into()), (name, item.to_string())],
            Form::Pointer | Form::Text => vec![(name, format!("*const {item}"))],
            Form::Slice => vec![(name, format!("*const {item}")), count],
            Form::SliceMut => vec![(name, format!("*mut {item}")), count],
            Form::List => vec![
                (name, format!("*mut {item}")),
                ("capacity".into(), "usize".into()),
                ("count".into(), "*mut usize".into()),
            ],
            Form::Spare(words) => vec![(name, format!("[u32; {words}]"))],
        }
    }
}

fn classify(declared: &Type) -> Option<(Form, Ident)> {
    match declared {
        Type::Reference(reference) => match (classify(&reference.elem)?, reference.mutability.is_some()) {
            ((Form::Value, item), false) => Some((Form::Pointer, item)),
            ((Form::Slice, item), true) => Some((Form::SliceMut, item)),
            (other, _) => Some(other),
        },
        Type::Slice(slice) => Some((Form::Slice, name_of(&slice.elem)?)),
        Type::Array(syn::TypeArray {
            elem, len: Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(words), .. }), ..
        }) => Some((Form::Spare(words.base10_parse().ok()?), name_of(elem)?)),
        _ => {
            if let Some(inner) = argument_of(declared, "Option") {
                return classify(inner)
                    .map(|(form, item)| (if form == Form::Value { Form::Maybe } else { form }, item));
            }
            for (wrapper, form) in [("Slice", Form::Slice), ("List", Form::List)] {
                if let Some(item) = argument_of(declared, wrapper) {
                    return Some((form, name_of(item)?));
                }
            }
            let name = name_of(declared)?;
            let is_text = name == "str" || name == "Text";
            Some(if is_text { (Form::Text, Ident::new("c_char", name.span())) } else { (Form::Value, name) })
        }
    }
}

pub(crate) fn name_of(declared: &Type) -> Option<Ident> {
    let Type::Path(path) = declared else { return None };
    path.path.get_ident().cloned()
}

/// The `T` of `wrapper<T>`.
pub(crate) fn argument_of<'a>(declared: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(path) = declared else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == wrapper)?;
    let PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    let GenericArgument::Type(inner) = list.args.first()? else { return None };
    Some(inner)
}
