//! Compiles shaders from a project folder, as the renderer does.

use std::fs;

use crumple_shaders::{Binding, BindingKind, Error, Library, Request, Shader, Stage};
use rspirv::binary::Disassemble;
use tempfile::TempDir;

const BINDINGS: &[Binding] = &[
    Binding { name: "tunables", kind: BindingKind::UniformBuffer, set: 0, binding: 1 },
    Binding { name: "values", kind: BindingKind::StorageBuffer, set: 2, binding: 7 },
    Binding { name: "source", kind: BindingKind::SampledImage, set: 1, binding: 3 },
    Binding { name: "target", kind: BindingKind::StorageImage, set: 1, binding: 4 },
];
const MAIN: &str = "layout(local_size_x = 8, local_size_y = 4) in;
buffer Values { float values[]; };
#include \"test/a.glsl\"
void main() { values[0] = VALUE; }";

struct Project(TempDir);

impl Project {
    /// `test/main.comp` includes `test/a.glsl`, which includes its neighbour `test/b.glsl`.
    fn new() -> Self {
        let project = Self(tempfile::Builder::new().prefix("a \"b\" c").tempdir().unwrap());
        project.write("main.comp", MAIN);
        project.write("a.glsl", "#include \"b.glsl\"");
        project.write("b.glsl", "const float VALUE = 1.5;");
        project
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join("shaders/test").join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path("")).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn library(&self) -> Library {
        Library::new(vec![self.0.path().join("shaders")], Some(self.0.path().join("cache")))
    }

    fn compile(&self) -> Result<Shader, Error> {
        compile(&self.library())
    }

    fn assert_fails_at(&self, name: &str, line: usize, reason: &str) -> Error {
        let error = self.compile().unwrap_err();
        assert!(
            error.message.starts_with(&format!("{}:{line}: ", self.path(name).display())),
            "{error}"
        );
        assert!(error.message.contains(reason), "{error}");
        error
    }
}

fn compile(library: &Library) -> Result<Shader, Error> {
    library.compile(&Request { path: "test/main.comp", bindings: BINDINGS, ..Request::default() })
}

fn listing(shader: &Shader) -> String {
    rspirv::dr::load_words(&shader.spirv).unwrap().disassemble()
}

#[test]
fn reports_stage_group_size_and_files() {
    let project = Project::new();
    let shader = project.compile().unwrap();
    assert_eq!((shader.stage, shader.group_size), (Stage::Compute, [8, 4, 1]));
    assert_eq!(shader.files, ["b.glsl", "test/a.glsl", "test/b.glsl", "test/main.comp"]);
    assert_eq!(project.library().name_of(&project.path("b.glsl")).unwrap(), "test/b.glsl");
    assert_eq!(project.library().name_of(&project.0.path().join("b.glsl")), None);
}

#[test]
fn binds_by_name_and_strips_what_is_unused() {
    let project = Project::new();
    project.write(
        "main.comp",
        "uniform sampler2D source; uniform sampler2D unheard_of; writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), texelFetch(source, ivec2(0), 0)); }",
    );
    let listing = listing(&project.compile().unwrap());
    let id_of = |name| {
        listing.lines().find(|line| line.ends_with(name)).unwrap().split(' ').nth(1).unwrap()
    };
    assert!(listing.contains(&format!("{} Binding 3", id_of("\"source\""))), "{listing}");
    assert!(listing.contains(&format!("{} Binding 4", id_of("\"target\""))));
    assert_eq!(listing.matches("DescriptorSet 1").count(), 2);
    assert_eq!(listing.matches("DescriptorSet").count(), 2);
    assert!(!listing.contains("unheard_of"));
}

#[test]
fn refuses_resources_that_do_not_match() {
    let project = Project::new();
    project.write(
        "b.glsl",
        "\nuniform sampler2D other;\n#define VALUE textureLod(other, vec2(0), 0).x",
    );
    project.assert_fails_at(
        "b.glsl",
        2,
        "`other`; this pass offers tunables (uniform buffer), values",
    );
    project.write(
        "b.glsl",
        "uniform sampler2D target;\n#define VALUE textureLod(target, vec2(0), 0).x",
    );
    project.assert_fails_at("b.glsl", 1, "must be a single storage image");
    project.write(
        "b.glsl",
        "uniform sampler2D source[2];\n#define VALUE textureLod(source[1], vec2(0), 0).x",
    );
    project.assert_fails_at("b.glsl", 1, "must be a single sampled image");
}

#[test]
fn errors_name_the_real_file_and_line() {
    let project = Project::new();
    project.write(
        "b.glsl",
        "const float VALUE = 1.0; // @cvar t.Value\n\nfloat broken() { return oops; }",
    );
    project.assert_fails_at("b.glsl", 3, "oops");
    project.write("b.glsl", "// nothing");
    project.assert_fails_at("main.comp", 4, "VALUE");
    project.write("b.glsl", " \n");
    project.assert_fails_at("b.glsl", 1, "empty");
    project.write("b.glsl", "a\0b");
    project.assert_fails_at("b.glsl", 1, "not text");
    project.write("b.glsl", "/".repeat(2 << 20));
    project.assert_fails_at("b.glsl", 1, "too large");
    project.write("b.glsl", "#include \"b.glsl\"\n#include \"b.glsl\"");
    project.assert_fails_at("b.glsl", 1, "loop");
    project.write("b.glsl", "#include \"../../../outside.glsl\"");
    project.assert_fails_at("b.glsl", 1, "no such file");
}

#[test]
fn a_missing_include_is_listed_so_that_adding_it_reloads() {
    let project = Project::new();
    project.write("b.glsl", "\n#include \"test/new.glsl\"");
    assert!(
        project
            .assert_fails_at("b.glsl", 2, "new.glsl")
            .files
            .contains(&"test/new.glsl".to_owned())
    );
    project.write("new.glsl", "#define VALUE 2.0");
    assert!(project.compile().is_ok());
}

#[test]
fn files_as_editors_save_them_compile_the_same() {
    let project = Project::new();
    let clean = project.compile().unwrap().spirv;
    let windows = format!("\u{feff}{}", MAIN.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 =
        [b"#version 450\n// caf\xe9\n", MAIN.replace("test/a", "test\\a").as_bytes()].concat();
    for bytes in [windows.into_bytes(), utf16, latin1] {
        project.write("main.comp", bytes);
        assert_eq!(project.compile().unwrap().spirv, clean);
    }
}

#[test]
fn defines_and_generated_includes_reach_the_shader() {
    let project = Project::new();
    project.write("b.glsl", "#include <made>");
    let library = project.library();
    for (factor, define, product) in
        [("2.0", "3.0", "  6"), ("2.0", "4.0", "  8"), ("3.0", "4.0", "  12")]
    {
        library.define_include("made", format!("const float VALUE = {factor} * SCALE;"));
        let defines = &[("SCALE", define)];
        let request =
            Request { path: "test/main.comp", defines, bindings: BINDINGS, embedded_only: false };
        assert!(listing(&library.compile(&request).unwrap()).contains(product));
        assert!(library.compile(&Request { embedded_only: true, ..request }).is_err());
    }
}

#[test]
fn the_cache_is_used_follows_includes_and_survives_damage() {
    let project = Project::new();
    let first = project.compile().unwrap();
    let entry =
        fs::read_dir(project.0.path().join("cache")).unwrap().next().unwrap().unwrap().path();
    let written = || fs::metadata(&entry).unwrap().modified().unwrap();
    let before = written();
    assert_eq!((project.compile().unwrap(), written()), (first.clone(), before));

    let mut flipped = fs::read(&entry).unwrap();
    flipped[100] ^= 1;
    for damaged in [&flipped[..], &flipped[..50], &[]] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!(project.compile().unwrap(), first);
    }
    project.write("b.glsl", "const float VALUE = 2.5;");
    assert!(listing(&project.compile().unwrap()).contains("2.5"));
}

#[test]
fn annotated_constants_become_tunables_with_stable_slots() {
    let project = Project::new();
    let value = "const float VALUE = 0.25; // @cvar t.Value [0, 1] How much.";
    project.write("b.glsl", value);
    let library = project.library();
    let find = |cvar: &str| library.tunables().into_iter().find(|tunable| tunable.cvar == cvar);
    let tunable = find("t.Value").unwrap();
    assert_eq!(
        (&*tunable.default, tunable.range, &*tunable.help),
        (&[0.25][..], Some([0.0, 1.0]), "How much.")
    );
    assert_eq!(library.tunables(), project.library().tunables());
    assert!(listing(&compile(&library).unwrap()).contains("\"tunables\""));

    project
        .write("b.glsl", format!("const vec3 TINT = vec3(1, .5, 2.f); // @cvar t.Tint\n{value}"));
    compile(&library).unwrap();
    assert_eq!(find("t.Value").unwrap(), tunable);
    assert_eq!(find("t.Tint").unwrap().default, [1.0, 0.5, 2.0]);

    project.write("b.glsl", "broken");
    compile(&library).unwrap_err();
    assert!(find("t.Value").is_some());
    project.write("b.glsl", "const float VALUE = 1.0;");
    compile(&library).unwrap();
    assert_eq!(find("t.Value"), None);
}

#[test]
fn bad_annotations_are_explained() {
    let project = Project::new();
    for (line, reason) in [
        ("const int VALUE = 1; // @cvar t.Value", "must follow"),
        ("const float VALUE = 1.0 / 3.0; // @cvar t.Value", "must follow"),
        ("const float VALUE = 2.0; // @cvar t.Value [0, 1]", "outside its range"),
        ("const float VALUE = 2.0; // @cvar t.Value [0 Help", "expected"),
        ("const float VALUE = 2.0; // @cvar", "expected"),
    ] {
        project.write("b.glsl", line);
        project.assert_fails_at("b.glsl", 1, reason);
    }
}
