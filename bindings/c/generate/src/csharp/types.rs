//! C#'s enums and structs. Each struct is blittable, or has a twin that is, so that no runtime's marshaller is involved.

use super::{block, methods, raw_name, summary, to_pointer, type_name};
use crate::{Api, join};
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use kke_c_api::{Choice, Form, Member, Role, Struct};

const SEQUENTIAL: &str = "[StructLayout(LayoutKind.Sequential)]\n";

pub fn choice(api: &Api, choice: &Choice) -> String {
    let variants = choice.variants.iter().map(|(name, docs)| format!("{}{name},\n", summary(api, docs)));
    summary(api, &choice.docs) + &block(&format!("public enum {} : uint", choice.name), variants, "")
}

pub fn structure(api: &Api, declared: &Struct) -> String {
    let (name, borrows) = (type_name(&declared.name), api.borrows(&declared.name));
    let head = match declared.role {
        Role::Object => format!("public readonly unsafe partial struct {name} : IEquatable<{name}>, IDisposable"),
        Role::Handle => format!("public readonly unsafe partial struct {name} : IEquatable<{name}>"),
        _ => format!("public unsafe partial struct {name}"),
    };
    let mut members = Vec::from_iter(declared.fields.iter().map(|member| field(api, declared, member)));
    members.push(constructor(declared));
    match declared.role {
        Role::Object | Role::Handle => members.extend(identity(declared)),
        Role::Def => members.push(defaults(api, declared)),
        _ => {}
    }
    if borrows {
        members.extend(to_raw(api, declared));
    }
    members.extend(methods::of(api, Some(declared)));

    let whole = summary(api, &declared.docs) + if borrows { "" } else { SEQUENTIAL } + &block(&head, members, "\n");
    if borrows { format!("{whole}\n{}", twin(api, declared)) } else { whole }
}

fn public_name(member: &Member) -> String {
    member.name.to_string().to_upper_camel_case()
}

fn public_type(member: &Member) -> String {
    let item = type_name(&member.item);
    match member.form {
        Form::Maybe => format!("{item}?"),
        Form::Text => "string?".into(),
        Form::Slice => format!("ReadOnlyMemory<{item}>"),
        _ => item,
    }
}

/// The fields that hold a member which is the same in a struct and its twin, as type and name.
fn storage(declared: &Struct, member: &Member) -> Vec<(String, String)> {
    let (item, name) = (type_name(&member.item), public_name(member));
    match member.form {
        Form::Text | Form::Slice | Form::Spare(_) => vec![],
        Form::Maybe => vec![("byte".into(), format!("Has{name}")), (item, format!("Stored{name}"))],
        _ if item == "bool" => vec![("byte".into(), format!("Stored{name}"))],
        _ if declared.role == Role::Def && name == "Size" => vec![(item, "StructSize".into())],
        _ => vec![(item, name)],
    }
}

fn field(api: &Api, declared: &Struct, member: &Member) -> String {
    let (name, public) = (public_name(member), public_type(member));
    let stored = storage(declared, member);
    let hidden = join(stored.iter().map(|(item, name)| format!("internal {item} {name};\n")), "");
    let head = format!("{}public {public} {name}", summary(api, &member.docs));
    match member.form {
        Form::Spare(words) => format!("private fixed uint _reserved[{words}];\n"),
        Form::Maybe => {
            hidden
                + "\n"
                + &block(
                    &head,
                    [
                        format!("readonly get => Has{name} != 0 ? Stored{name} : ({public})null;\n"),
                        format!(
                            "set => (Has{name}, Stored{name}) = (value.HasValue ? (byte)1 : (byte)0, value ?? Stored{name});\n"
                        ),
                    ],
                    "",
                )
        }
        _ if public == "bool" => format!(
            "{hidden}\n{head} {{ readonly get => Stored{name} != 0; set => Stored{name} = value ? (byte)1 : (byte)0; }}\n"
        ),
        _ if stored.iter().any(|field| field.1 == "StructSize") => hidden,
        _ if matches!(declared.role, Role::Object | Role::Handle) => {
            head.replacen("public ", "public readonly ", 1) + ";\n"
        }
        _ => head + ";\n",
    }
}

/// A value or an id takes all its fields. A definition takes those that it cannot do without, and the defaults.
fn constructor(declared: &Struct) -> String {
    let is_taken = |member: &&Member| match declared.role {
        Role::Def => member.marks.required,
        Role::Record => false,
        _ => member.name != "padding",
    };
    let taken = Vec::from_iter(declared.fields.iter().filter(is_taken));
    if taken.is_empty() {
        return String::new();
    }
    let parameter = |member: &Member| member.name.to_string().to_lower_camel_case();
    let parameters = join(taken.iter().map(|member| format!("{} {}", public_type(member), parameter(member))), ", ");
    let start = format!("this = {};\n", if declared.role == Role::Def { "Default" } else { "default" });
    let assignments = taken.iter().map(|member| format!("{} = {};\n", public_name(member), parameter(member)));
    block(&format!("public {}({parameters})", type_name(&declared.name)), [start].into_iter().chain(assignments), "")
}

fn identity(declared: &Struct) -> Vec<String> {
    let (name, fields) = (type_name(&declared.name), Vec::from_iter(declared.fields.iter().map(public_name)));
    let equal = join(fields.iter().map(|field| format!("{field} == other.{field}")), " && ");
    let shown = join(fields.iter().map(|field| format!("{{{field}}}")), ", ");
    let mut members = vec![
        format!(
            "/// <summary>Whether it is the default, which names nothing.</summary>\npublic bool IsNull => {} == default;\n",
            fields[0]
        ),
        format!("public bool Equals({name} other) => {equal};\n"),
        format!("public override bool Equals(object? other) => other is {name} same && Equals(same);\n"),
        format!("public override int GetHashCode() => HashCode.Combine({});\n", fields.join(", ")),
        format!("public override string ToString() => $\"{name}({shown})\";\n"),
        format!("public static bool operator ==({name} left, {name} right) => left.Equals(right);\n"),
        format!("public static bool operator !=({name} left, {name} right) => !left.Equals(right);\n"),
    ];
    members.push(match declared.role {
        Role::Object => format!(
            "/// <summary>Lets go of it, and of every copy of this id. A second call does nothing.</summary>\n\
             public void Dispose() => NativeMethods.kke_{}_destroy(this);\n",
            declared.stem
        ),
        _ => format!(
            "/// <summary>The same thing in a clone of its world, or in one that was loaded.</summary>\n\
             public {name} In({} world) => new {name}(world, {});\n",
            public_type(&declared.fields[0]),
            fields[1..].join(", ")
        ),
    });
    members
}

/// `Name = from.Name,` for each field that a struct shares with its twin.
fn shared_fields(declared: &Struct, from: &str) -> Vec<String> {
    let stored = declared.fields.iter().flat_map(|member| storage(declared, member));
    stored.map(|(_, name)| format!("{name} = {from}{name},\n")).collect()
}

fn returned(name: &str, fields: impl IntoIterator<Item = String>) -> String {
    block(&format!("return new {name}"), fields, "").trim_end().to_owned() + ";\n"
}

fn defaults(api: &Api, declared: &Struct) -> String {
    let (name, raw) = (type_name(&declared.name), raw_name(api, &declared.name));
    let steps = [
        format!("var raw = new {raw} {{ StructSize = (uint)sizeof({raw}) }};\n"),
        format!("KkeException.Check(NativeMethods.kke_{}_init(&raw));\n", declared.stem),
        if name == raw { "return raw;\n".into() } else { returned(&name, shared_fields(declared, "raw.")) },
    ];
    "/// <summary>The defaults. Start from these or from a constructor that takes arguments.</summary>\n".to_owned()
        + &block(&format!("public static {name} Default"), [block("get", steps, "")], "")
}

fn to_raw(api: &Api, declared: &Struct) -> [String; 2] {
    let (name, raw) = (type_name(&declared.name), raw_name(api, &declared.name));
    let pointers = declared.fields.iter().map(|member| {
        let field = public_name(member);
        match member.form {
            Form::Text => format!("{field} = {},\n", to_pointer(api, member, &field)),
            Form::Slice => {
                let items = to_pointer(api, member, &format!("{field}.Span"));
                format!("{field} = {items},\n{field}Count = (nuint){field}.Length,\n")
            }
            _ => String::new(),
        }
    });
    let one = returned(&raw, shared_fields(declared, "").into_iter().chain(pointers));
    let many = [
        format!("{raw}* raw = scratch.Take<{raw}>(items.Length);\n"),
        block(
            "for (int index = 0; index < items.Length; index++)",
            ["raw[index] = items[index].ToRaw(ref scratch);\n".into()],
            "",
        ),
        "return raw;\n".into(),
    ];
    [
        block(&format!("internal readonly {raw} ToRaw(ref Scratch scratch)"), [one], ""),
        block(&format!("internal static {raw}* ToRaw(ReadOnlySpan<{name}> items, ref Scratch scratch)"), many, ""),
    ]
}

fn twin(api: &Api, declared: &Struct) -> String {
    let fields = declared.fields.iter().flat_map(|member| {
        let pointer = (format!("{}*", raw_name(api, &member.item)), public_name(member));
        match member.form {
            Form::Text => vec![pointer],
            Form::Slice => vec![pointer, ("nuint".into(), format!("{}Count", public_name(member)))],
            _ => storage(declared, member),
        }
    });
    let head = format!("{SEQUENTIAL}internal unsafe struct {}", raw_name(api, &declared.name));
    block(&head, fields.map(|(item, name)| format!("public {item} {name};\n")), "")
}
