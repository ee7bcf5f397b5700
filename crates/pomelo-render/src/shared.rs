//! Structures that Rust writes and shaders read, declared once for both.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec3};

pub trait Field {
    /// In WGSL, where a vector of three is aligned like one of four.
    const ALIGNMENT: usize;

    fn wgsl() -> String;
}

#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Atomic(pub u32);

macro_rules! fields {
    ($($rust:ty => $wgsl:literal, $alignment:literal;)*) => {$(
        impl Field for $rust {
            const ALIGNMENT: usize = $alignment;

            fn wgsl() -> String {
                $wgsl.into()
            }
        }
    )*};
}

fields! {
    f32 => "f32", 4;
    u32 => "u32", 4;
    Atomic => "atomic<u32>", 4;
    UVec2 => "vec2u", 8;
    UVec3 => "vec3u", 16;
    Vec3 => "vec3f", 16;
}

impl<const N: usize> Field for [Atomic; N] {
    const ALIGNMENT: usize = 4;

    fn wgsl() -> String {
        format!("array<atomic<u32>, {N}>")
    }
}

/// Declares a structure, whose `wgsl()` declares it in a shader. It compiles only if both lay it out alike.
macro_rules! shared_struct {
    ($(#[$note:meta])* $name:ident { $($(#[$field_note:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$note])*
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $($(#[$field_note])* pub $field: $ty,)*
        }

        $(const _: () = assert!(
            std::mem::offset_of!($name, $field).is_multiple_of(<$ty as $crate::shared::Field>::ALIGNMENT)
        );)*

        impl $name {
            pub fn wgsl() -> String {
                let fields = [$(format!("{}: {},", stringify!($field), <$ty as $crate::shared::Field>::wgsl())),*];
                format!("struct {} {{ {} }}\n", stringify!($name), fields.join(" "))
            }
        }
    };
}

pub(crate) use shared_struct;
