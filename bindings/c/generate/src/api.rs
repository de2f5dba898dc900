//! The whole API, read from its source.

use crate::Result;
use kke_c_api::{Choice, Form, Function, Role, Struct};
use std::path::Path;
use syn::{Attribute, Ident, Item};

#[derive(Default)]
pub struct Api {
    pub choices: Vec<Choice>,
    pub structs: Vec<Struct>,
    pub functions: Vec<Function>,
    /// Those of the choices that stand for a Rust enum of the same name.
    pub mirrored: Vec<Ident>,
    /// The comment of each module, with the index of its first function.
    pub headings: Vec<(usize, Vec<String>)>,
}

impl Api {
    /// Reads the modules that `lib.rs` names and that are one file each.
    pub fn read(folder: &Path) -> Result<Self> {
        let parse = |name: &Path| -> Result<syn::File> { Ok(syn::parse_file(&std::fs::read_to_string(name)?)?) };
        let mut api = Self::default();
        for item in parse(&folder.join("lib.rs"))?.items {
            if let Item::Mod(module) = item
                && let path = folder.join(format!("{}.rs", module.ident))
                && path.exists()
            {
                let (file, first) = (parse(&path)?, api.functions.len());
                file.items.iter().try_for_each(|item| api.add(item))?;
                api.headings.extend((api.functions.len() > first).then(|| (first, kke_c_api::docs(&file.attrs))));
            }
        }
        Ok(api)
    }

    fn add(&mut self, item: &Item) -> Result {
        let has = |attributes: &[Attribute], name| attributes.iter().any(|attribute| attribute.path().is_ident(name));
        match item {
            Item::Fn(item) if has(&item.attrs, "export") => self.functions.push(Function::parse(item)?),
            Item::Enum(item) if has(&item.attrs, "choice") => {
                let has_argument = |attribute: &Attribute| attribute.meta.require_list().is_ok();
                self.mirrored.extend(item.attrs.iter().any(has_argument).then(|| item.ident.clone()));
                self.choices.push(Choice::parse(item));
            }
            Item::Struct(item) => {
                let role = |attribute: &Attribute| Role::named(&attribute.path().get_ident()?.to_string());
                let Some(role) = item.attrs.iter().find_map(role) else { return Ok(()) };
                let declared = Struct::parse(role, item)?;
                self.functions.extend(declared.implied().as_ref().map(Function::parse).transpose()?);
                self.structs.push(declared);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn structure(&self, name: &Ident) -> Option<&Struct> {
        self.structs.iter().find(|declared| declared.name == *name)
    }

    pub fn choice(&self, name: &Ident) -> Option<&Choice> {
        self.choices.iter().find(|declared| declared.name == *name)
    }

    pub fn role(&self, name: &Ident) -> Option<Role> {
        self.structure(name).map(|declared| declared.role)
    }

    pub fn defs(&self) -> impl Iterator<Item = &Struct> {
        self.structs.iter().filter(|declared| declared.role == Role::Def)
    }

    /// Whether it is a struct that points into the caller's memory.
    pub fn borrows(&self, name: &Ident) -> bool {
        let mut fields = self.structure(name).into_iter().flat_map(|declared| &declared.fields);
        fields.any(|field| matches!(field.form, Form::Text | Form::Slice))
    }
}
