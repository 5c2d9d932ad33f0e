//! Looks: functions in users' files that take the place of part of the built-in shading.
//!
//! ```glsl
//! void look(inout vec3 BaseColor, float Mud) { BaseColor *= 1.0 - Mud; }
//! ```

mod pins;
mod scan;

use std::collections::BTreeMap;
use std::path::Path;

pub use self::pins::LookKind;
use self::pins::{Pins, listed};
use self::scan::Token;

/// The built-in file that every shader with looks reads.
pub const LOOKS_FILE: &str = "looks/custom.glsl";
const INCLUDE: &str = "<Looks>";
const ENTRY: &str = "look";

/// The number by which shaders know the surface function of this name.
pub fn look_key(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

/// A user's file whose `look` function has the right pins.
#[derive(Clone, Debug)]
pub struct Look {
    kind: LookKind,
    key: u32,
    /// What messages call the file.
    label: String,
    /// Goes before each name that the file declares.
    prefix: String,
    text: String,
    /// The pins, in the order of the function's parameters.
    arguments: Vec<&'static str>,
}

impl Look {
    /// Reads the file at `path`, which a cvar or a material calls `name`, or else the built-in
    /// example of that name. An error has the file and line, and says what is expected.
    pub fn open(kind: LookKind, name: &str, path: &Path) -> Result<Self, String> {
        let label = path.display().to_string();
        let text = match crate::embedded().find(|(built_in, _)| *built_in == name && !path.exists())
        {
            Some((_, text)) => text.to_owned(),
            None => crate::sources::read_text(path).map_err(|error| format!("{label}: {error}"))?,
        };
        let tokens = scan::tokens(&text);
        let (entry, arguments) = signature(&tokens, kind.pins()).map_err(|(offset, fault)| {
            format!("{label}:{}: {fault}", 1 + text[..offset].matches('\n').count())
        })?;
        let key = look_key(name);
        let prefix = format!("look{}x{key:08x}x", kind as u8);
        let text = scan::prefixed(&text, &tokens, &prefix)
            + &format!("\n#define {prefix} {prefix}{entry}\n");
        Ok(Self { kind, key, label, prefix, text, arguments })
    }

    /// A compiler's message, with the names and the path that the user knows.
    pub(crate) fn relabel(&self, message: &str) -> String {
        message.replace(&format!("<{}>", self.prefix), &self.label).replace(&self.prefix, "")
    }

    fn call(&self) -> String {
        let arguments: Vec<_> = self.arguments.iter().map(|pin| format!("pins.{pin}")).collect();
        format!("{}({});", self.prefix, arguments.join(", "))
    }
}

/// The entry's name as it is written and the pin of each parameter, or a fault and its offset.
fn signature<'a>(
    tokens: &[Token<'a>],
    pins: &Pins,
) -> Result<(&'a str, Vec<&'static str>), (usize, String)> {
    let (kind, required) = *pins.all().find(|pin| pin.1 == pins.required).expect("it is a pin");
    let example = format!("`void {ENTRY}(inout {kind} {required})`");
    let is_entry = |it: &[Token]| {
        it[0].text == "void" && it[1].text.eq_ignore_ascii_case(ENTRY) && it[2].text == "("
    };
    let start = tokens
        .windows(3)
        .position(is_entry)
        .ok_or((0, format!("expected a function such as {example}")))?;
    let inside = tokens[start + 3..].iter().take_while(|it| it.depth > 0).count();

    let (mut arguments, mut has_required) = (Vec::new(), false);
    for words in tokens[start + 3..][..inside].split(|it| it.text == ",") {
        let [qualifiers @ .., kind, name] = words else { continue };
        let is_output = qualifiers.iter().any(|it| matches!(it.text, "out" | "inout"));
        let pin = pin_named(pins, kind.text, name.text, is_output)
            .map_err(|fault| (name.offset, fault))?;
        has_required |= is_output && pin == required;
        arguments.push(pin);
    }
    let entry = tokens[start + 1];
    let missing = || (entry.offset, format!("the output {required} is required, as in {example}"));
    has_required.then_some((entry.text, arguments)).ok_or_else(missing)
}

fn pin_named(pins: &Pins, kind: &str, name: &str, is_output: bool) -> Result<&'static str, String> {
    let offered: Vec<_> =
        if is_output { pins.outputs.iter().collect() } else { pins.all().collect() };
    match offered.iter().find(|pin| pin.1.eq_ignore_ascii_case(name)) {
        Some((wanted, pin)) if *wanted == kind => Ok(pin),
        Some((wanted, pin)) => Err(format!("{pin} is a {wanted}, not a {kind:.80}")),
        None => {
            let role = if is_output { "output" } else { "input" };
            Err(format!("there is no {role} `{name:.80}`; the {role}s are {}", listed(offered)))
        }
    }
}

/// The generated includes that put these looks into effect, by `<name>`.
pub(crate) fn includes<'a>(looks: impl IntoIterator<Item = &'a Look>) -> BTreeMap<String, String> {
    let mut by_kind: BTreeMap<LookKind, Vec<&Look>> = BTreeMap::new();
    looks.into_iter().for_each(|look| by_kind.entry(look.kind).or_default().push(look));
    let mut includes = BTreeMap::new();
    let mut glue: String =
        [pins::DIRT, pins::GLASS, pins::SURFACE].iter().map(Pins::declaration).collect();
    for (kind, looks) in by_kind {
        let (function, pins) = (kind.function(), kind.pins().name);
        glue += &format!("#define HAS_{}\n", function.to_uppercase());
        for look in &looks {
            glue += &format!("#include <{}>\n", look.prefix);
            includes.insert(format!("<{}>", look.prefix), look.text.clone());
        }
        glue += &if kind == LookKind::Surface {
            let calls: String =
                looks.iter().map(|it| format!("if (key == {}u) {}\n", it.key, it.call())).collect();
            format!("void {function}(inout {pins} pins, uint key) {{\n{calls}}}\n")
        } else {
            format!("void {function}(inout {pins} pins) {{ {} }}\n", looks[0].call())
        };
    }
    includes.insert(INCLUDE.to_owned(), glue);
    includes
}
