//! `kke.h`. cbindgen cannot see through macros, so it is given the declarations as they are after expansion.

use crate::{Api, Result, join};
use cbindgen::{Config, DocumentationStyle, ExportConfig, Language, Style};
use heck::ToShoutySnakeCase;
use kke_c_api::{Choice, Form, Function, Member, Struct};

const OPENING: &str = r"// kke: physics for games in which props bend, dent, break and jiggle. The manual is docs/c.md.
// This file is generated from bindings/c/src. The licence is MIT or Apache-2.0, at your option.
//
// - Units are metres, kilograms, seconds and radians.
// - A call returns KKE_OK and writes its answer to `result`. Otherwise kke_last_error says why not.
// - A definition starts from its kke_default_ function. So does one that a call is to fill in.
// - A list is copied into your buffer, which has room for `capacity` items, and `count` is set to the number that
//   there are. Pass NULL and 0 to get only that. Text is such a list, and its count includes the closing zero.
// - An id of all zeros is null. Destroy each id that has a kke_..._destroy function, whichever call gave it to you.
// - kke keeps none of your pointers. Arrays that are passed to one call may not overlap.
// - Any thread may make any call.

#ifndef KKE_H
#define KKE_H";

const CLOSING: &str = r"
static inline KkeVec3 kke_vec3(float x, float y, float z) {
  KkeVec3 vector = {x, y, z};
  return vector;
}

// Moved, but not turned.
static inline KkeTransform kke_transform_at(float x, float y, float z) {
  KkeTransform transform = {{x, y, z}, {0.0f, 0.0f, 0.0f, 1.0f}};
  return transform;
}

// The defaults are inline, so that each definition has the size that your program was compiled with.
";

const LAST_ERROR: &str = r#"
/// Why this thread's last failed call did, in UTF-8. It is never null, and lasts until the thread's next failure.
#[no_mangle] pub extern "C" fn kke_last_error() -> *const c_char {}"#;

pub fn write(api: &Api) -> Result<String> {
    let heading = |index| {
        let lines = api.headings.iter().find(|heading| heading.0 == index).map(|heading| comment(&heading.1));
        lines.map(|lines| format!("/// {rule}\n{lines}/// {rule}\n///\n", rule = "=".repeat(117))).unwrap_or_default()
    };
    let functions = api.functions.iter().enumerate().map(|(index, item)| heading(index) + &function(item));
    let types = api.choices.iter().map(choice).chain(api.structs.iter().map(structure));
    let source = crate::rust_file(&join(types.chain([LAST_ERROR.to_owned()]).chain(functions), "\n"))?;

    let defaults = join(api.defs().map(default), "");
    let mut config = Config::default();
    (config.language, config.cpp_compat, config.usize_is_size_t) = (Language::C, true, true);
    (config.line_length, config.documentation_style, config.no_includes) = (120, DocumentationStyle::C99, true);
    config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h", "string.h"].map(String::from).into();
    config.export = ExportConfig { prefix: Some("Kke".into()), ..Default::default() };
    config.style = Style::Type;
    config.header = Some(OPENING.into());
    config.trailer = Some(format!("{}{defaults}\n#endif // KKE_H", CLOSING.trim_start()));

    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(source.path()).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

fn default(def: &Struct) -> String {
    let (name, stem) = (&def.name, &def.stem);
    format!(
        "
static inline Kke{name} kke_default_{stem}(void) {{
  Kke{name} def;
  memset(&def, 0, sizeof def);
  def.size = sizeof def;
  kke_{stem}_init(&def);
  return def;
}}
"
    )
}

fn comment(lines: &[String]) -> String {
    join(lines.iter().map(|line| format!("/// {line}\n")), "")
}

/// `KKE_MOTION_STATIC`. The statuses are shorter: `KKE_OK`, `KKE_ERROR_NULL`.
fn constant(choice: &Choice, variant: &str) -> String {
    match (choice.name.to_string().as_str(), variant) {
        ("Status", "Ok") => "KKE_OK".into(),
        ("Status", _) => format!("KKE_ERROR_{}", variant.to_shouty_snake_case()),
        (name, _) => format!("Kke{name}{variant}").to_shouty_snake_case(),
    }
}

fn choice(choice: &Choice) -> String {
    let variants = choice.variants.iter().enumerate();
    let variants = variants
        .map(|(value, (name, docs))| format!("{}{} = {value},\n", comment(docs), constant(choice, &name.to_string())));
    format!("{}#[repr(u32)] pub enum {} {{\n{}}}", comment(&choice.docs), choice.name, join(variants, ""))
}

fn structure(declared: &Struct) -> String {
    let field = |field: &Member| {
        let mut docs = field.docs.clone();
        match field.form {
            Form::Maybe => docs.push(format!("Set this flag, or `{}` is not used.", field.name)),
            Form::Spare(_) => docs.push("Room for the fields of later releases.".into()),
            _ => {}
        }
        comment(&docs) + &join(field.lowered().iter().map(|(name, spelled)| format!("pub {name}: {spelled},\n")), "")
    };
    let fields = join(declared.fields.iter().map(field), "");
    format!("{}#[repr(C)] pub struct {} {{\n{fields}}}", comment(&declared.docs), declared.name)
}

fn function(function: &Function) -> String {
    let parameters = join(function.lowered().iter().map(|(name, spelled)| format!("{name}: {spelled}")), ", ");
    let (docs, name) = (comment(&function.docs), &function.name);
    format!("{docs}#[no_mangle] pub extern \"C\" fn {name}({parameters}) -> Status {{}}")
}
