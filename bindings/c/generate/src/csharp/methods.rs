//! C#'s methods and properties. `kke_body_get_velocity(body)` becomes `body.Velocity`.

use super::{block, summary, to_pointer, type_name};
use crate::{Api, join};
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use kke_c_api::{Form, Function, Member, Role, Struct};

/// A function as a member of a type.
struct Method<'a> {
    api: &'a Api,
    function: &'a Function,
    /// The struct with the longest name that begins the function's. Without one it belongs to `Library`.
    owner: Option<&'a Struct>,
    /// The rest of the function's name.
    verb: String,
    /// Whether the first parameter is the owner.
    has_this: bool,
}

pub fn full_name(api: &Api, function: &Function) -> String {
    let method = Method::new(api, function);
    format!("{}.{}", method.owner.map_or("Library".into(), |owner| type_name(&owner.name)), method.name())
}

/// The members of one type.
pub fn of(api: &Api, owner: Option<&Struct>) -> Vec<String> {
    let prefix = format!("kke_{}", owner.map_or("", |owner| &owner.stem));
    let candidates = api.functions.iter().filter(|function| function.name.to_string().starts_with(&prefix));
    let methods = candidates.map(|function| Method::new(api, function));
    let own = methods.filter(|method| method.owner.map(|owner| &owner.name) == owner.map(|owner| &owner.name));
    let own = Vec::from_iter(own.filter(|method| !matches!(method.verb.as_str(), "init" | "destroy")));
    let declare = |method: &Method| {
        if own.iter().any(|getter| method.sets(getter)) {
            String::new()
        } else if method.is_getter() {
            method.property(own.iter().find(|setter| setter.sets(method)))
        } else if let Some(list) = method.parameters().iter().find(|parameter| parameter.form == Form::List) {
            method.listing(list)
        } else {
            let returned = method.function.result.as_ref().map_or("void".into(), type_name);
            block(&method.public(&returned, None), method.body(argument_name), "")
        }
    };
    own.iter().map(declare).collect()
}

fn argument_name(parameter: &Member) -> String {
    parameter.name.to_string().to_lower_camel_case()
}

impl<'a> Method<'a> {
    fn new(api: &'a Api, function: &'a Function) -> Self {
        let name = function.name.to_string();
        let name = &name["kke_".len()..];
        let verb_in = |owner: &Struct| name.strip_prefix(&owner.stem)?.strip_prefix('_');
        let owner = api.structs.iter().filter(|owner| verb_in(owner).is_some()).max_by_key(|owner| owner.stem.len());
        let verb = owner.and_then(verb_in).unwrap_or(name).to_owned();
        let first = function.parameters.first().filter(|first| first.form == Form::Value);
        let has_this = first.zip(owner).is_some_and(|(first, owner)| first.item == owner.name);
        Self { api, function, owner, verb, has_this }
    }

    fn parameters(&self) -> &'a [Member] {
        &self.function.parameters[usize::from(self.has_this)..]
    }

    fn is_getter(&self) -> bool {
        let asks = self.verb.starts_with("get_") || self.verb.starts_with("is_");
        asks && self.parameters().is_empty() && self.function.result.is_some()
    }

    fn sets(&self, getter: &Self) -> bool {
        let takes = |value: &Member| getter.function.result.as_ref() == Some(&value.item);
        getter.is_getter()
            && self.verb.strip_prefix("set_").is_some_and(|noun| getter.verb == format!("get_{noun}"))
            && matches!(self.parameters(), [value] if takes(value))
    }

    fn name(&self) -> String {
        self.verb.strip_prefix("get_").filter(|_| self.is_getter()).unwrap_or(&self.verb).to_upper_camel_case()
    }

    fn modifier(&self) -> &'static str {
        if self.has_this { "" } else { "static " }
    }

    /// The parameters in C#'s order, with the optional ones last. A list is written as `list` says, or left out.
    fn each(&self, list: Option<&str>, write: impl Fn(&Member) -> String) -> String {
        let mut parameters = Vec::from_iter(self.parameters());
        parameters.sort_by_key(|parameter| parameter.marks.optional);
        let written = parameters.into_iter().filter_map(|parameter| match parameter.form {
            Form::List => list.map(String::from),
            _ => Some(write(parameter)),
        });
        join(written, ", ")
    }

    fn declared(&self, list: Option<&str>) -> String {
        self.each(list, |parameter| {
            let (item, name) = (type_name(&parameter.item), argument_name(parameter));
            match (parameter.form, parameter.marks.optional) {
                (Form::Pointer, true) => format!("{item}? {name} = null"),
                (Form::Pointer, false) => format!("in {item} {name}"),
                (Form::Text, _) => format!("string {name}"),
                (Form::Slice, _) => format!("ReadOnlySpan<{item}> {name}"),
                (Form::SliceMut, _) => format!("Span<{item}> {name}"),
                (_, true) => format!("{item} {name} = default"),
                (_, false) => format!("{item} {name}"),
            }
        })
    }

    fn public(&self, returned: &str, list: Option<&str>) -> String {
        let docs = summary(self.api, &self.function.docs);
        format!("{docs}public {}{returned} {}({})", self.modifier(), self.name(), self.declared(list))
    }

    fn property(&self, setter: Option<&Self>) -> String {
        let docs = summary(self.api, &self.function.docs);
        let item = self.function.result.as_ref().map(type_name).unwrap_or_default();
        let set = setter.map(|setter| block("set", setter.body(|_| "value".into()), ""));
        let head = format!("{docs}public {}{item} {}", self.modifier(), self.name());
        block(&head, [block("get", self.body(argument_name), "")].into_iter().chain(set), "")
    }

    /// Text becomes a string. Any other list comes as a new array, in an array that grows, or in a span.
    fn listing(&self, list: &Member) -> String {
        let (name, item, buffer) = (self.name(), type_name(&list.item), argument_name(list));
        let (span, array) = (format!("Span<{item}> {buffer}"), format!("ref {item}[] {buffer}"));
        let fill = format!("{name}Into({})", self.each(Some(&buffer), argument_name));
        let grow = format!("while (Buffers.Grow(ref {buffer}, count = {fill})) {{ }}\n");
        let fresh = |last: &str| {
            let empty = format!("var {buffer} = Array.Empty<{item}>();\n");
            [empty, "int count;\n".into(), grow.clone(), format!("return Buffers.{last}({buffer}, count);\n")]
        };

        let head = format!("private {}int {name}Into({})", self.modifier(), self.declared(Some(&span)));
        let core = block(&head, self.body(argument_name), "");
        if list.item == "c_char" {
            return block(&self.public("string", None), fresh("Text"), "") + "\n" + &core;
        }
        let reused = ["int count;\n".into(), grow.clone(), format!("return {buffer}.AsSpan(0, count);\n")];
        let filled = format!("Span<{item}>");
        let overloads = [
            block(&self.public(&format!("{item}[]"), None), fresh("Trim"), ""),
            block(&self.public(&filled, Some(&array)), reused, ""),
            format!("{} => Buffers.Filled({buffer}, {fill});\n", self.public(&filled, Some(&span))),
            core,
        ];
        overloads.join("\n")
    }

    /// The statements that pin or copy each argument, make the call and return what it gave.
    fn body(&self, name_of: impl Fn(&Member) -> String) -> Vec<String> {
        let (mut steps, mut pins) = (Vec::new(), String::new());
        let mut arguments = Vec::from_iter(self.has_this.then(|| "this".to_owned()));
        let (mut check, mut returned) = ("Check", None);
        for parameter in self.parameters() {
            let (name, item) = (name_of(parameter), type_name(&parameter.item));
            let borrows = self.api.borrows(&parameter.item);
            arguments.push(match parameter.form {
                Form::Pointer => {
                    let value = if parameter.marks.optional { ".GetValueOrDefault()" } else { "" };
                    let raw = if borrows { ".ToRaw(ref scratch)" } else { "" };
                    steps.push(format!("var {name}Raw = {name}{value}{raw};\n"));
                    if parameter.marks.optional {
                        format!("{name}.HasValue ? &{name}Raw : null")
                    } else {
                        format!("&{name}Raw")
                    }
                }
                Form::Text => to_pointer(self.api, parameter, &name),
                Form::Slice if borrows => format!("{}, (nuint){name}.Length", to_pointer(self.api, parameter, &name)),
                Form::Slice | Form::SliceMut | Form::List => {
                    pins += &format!("fixed ({item}* {name}Raw = {name})\n");
                    format!("{name}Raw, (nuint){name}.Length")
                }
                _ => name,
            });
            if parameter.form == Form::List {
                steps.push("nuint count = 0;\n".into());
                arguments.push("&count".into());
                (check, returned) = ("CheckList", Some("checked((int)count)"));
            }
        }
        if let Some(result) = &self.function.result {
            let (item, is_def) = (type_name(result), self.api.role(result) == Some(Role::Def));
            steps.push(if is_def {
                format!("var result = Kke.{item}.Default;\n")
            } else {
                format!("{item} result;\n")
            });
            arguments.push("&result".into());
            returned = Some("result");
        }

        let call = format!("KkeException.{check}(NativeMethods.{}({}));\n", self.function.name, arguments.join(", "));
        steps.push(if pins.is_empty() { call } else { block(pins.trim_end(), [call], "") });
        steps.extend(returned.map(|value| format!("return {value};\n")));
        let is_copied = |parameter: &Member| parameter.form == Form::Text || self.api.borrows(&parameter.item);
        if !self.parameters().iter().any(is_copied) {
            return steps;
        }
        let free = block("finally", ["scratch.Free();\n".into()], "");
        vec!["var scratch = new Scratch();\n".into(), block("try", steps, ""), free]
    }
}
