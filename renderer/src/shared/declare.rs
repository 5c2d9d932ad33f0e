//! Macros that declare a struct or a constant once, for both Rust and GLSL.

/// GLSL's types, by their own names.
#[allow(non_camel_case_types)]
pub mod glsl {
    pub type float = f32;
    pub type int = i32;
    pub type uint = u32;
    pub type ivec2 = [i32; 2];
    pub type ivec3 = [i32; 3];
    pub type vec2 = [f32; 2];
    pub type vec3 = [f32; 3];
    pub type vec4 = [f32; 4];
    /// The rows of an affine transform, applied as `vec4(point, 1) * matrix`.
    pub type mat3x4 = [[f32; 4]; 3];
    pub type mat4 = [[f32; 4]; 4];

    /// The alignment of a member of this many bytes, in both std140 and std430.
    pub const fn alignment(size: usize) -> usize {
        if size > 8 { 16 } else { size }
    }
}

/// Declares structs in Rust, and as includes named after them in `STRUCTS`. A member that GLSL
/// would place elsewhere than Rust does is a compile error.
macro_rules! shader_structs {
    ($(
        $(#[$doc:meta])*
        struct $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $kind:ident $([$length:expr])?,)*
        }
    )*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name {
                $($(#[$field_doc])* pub $field: shader_structs!(@type $kind $($length)?),)*
            }

            const _: () = {$(
                let alignment = glsl::alignment(size_of::<glsl::$kind>());
                assert!(std::mem::offset_of!($name, $field).is_multiple_of(alignment));
                assert!(size_of::<$name>().is_multiple_of(alignment));
                $(assert!($length > 0 && size_of::<glsl::$kind>().is_multiple_of(16));)?
            )*};
        )*

        pub(super) const STRUCTS: &[(&str, &str)] = &[$((
            stringify!($name),
            concat!(
                "struct ", stringify!($name), " {\n",
                $("    ", stringify!($kind $field $([$length])?), ";\n",)*
                "};\n",
            ),
        )),*];
    };
    (@type $kind:ident) => { glsl::$kind };
    (@type $kind:ident $length:expr) => { [glsl::$kind; $length as usize] };
}

/// Declares `u32` constants in Rust, and lists them for GLSL in `CONSTANTS`.
macro_rules! shader_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: u32 = $value;)*
        pub(super) const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

/// Gives each name the next bit, and lists them for GLSL in `BITS`.
macro_rules! shader_features {
    (after $taken:expr; $($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Place { $($name),* }
        $($(#[$doc])* pub const $name: Features = 1 << ($taken + Place::$name as usize);)*
        pub(super) const BITS: &[(&str, Features)] =
            &[("FIRST_TEXTURE", FIRST_TEXTURE), $((stringify!($name), $name)),*];
    };
}

pub(super) use {shader_constants, shader_features, shader_structs};
