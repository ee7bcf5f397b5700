//! The words that GLSL and HLSL keep for themselves. Both languages avoid all of them, so that names agree.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// `length` is here since no member may have that name.
const KEYWORDS: &str = "
    active asm asm_fragment atomic_uint attribute auto break buffer case cast catch cbuffer centroid char class
    coherent column_major common compile compile_fragment const const_cast continue decl default delete discard do
    dynamic_cast else enum explicit export extern external false filter flat for friend fxgroup globallycoherent goto
    groupshared highp if in indices inline inout input interface invariant layout length line lineadj linear long lowp
    main matrix mediump mutable namespace new nointerpolation noinline noperspective operator out output packed
    packoffset partition pass patch payload pixelfragment point precise precision primitives private protected public
    readonly register reinterpret_cast resource restrict return row_major sample shared short signed sizeof smooth snorm
    stateblock stateblock_state static static_cast string struct subroutine superp switch tbuffer technique template
    this throw triangle triangleadj true try typedef typename uniform union unorm unsigned using varying vector
    vertexfragment vertices virtual void volatile while writeonly defined
    Buffer BlendState ConstantBuffer InputPatch LineStream NULL OutputPatch PixelShader PointStream RayDesc RayQuery
    TriangleStream VertexShader ASM DECL PASS TECHNIQUE TEXTURE VULKAN";

/// Types that come in sizes, as `float`, `float3` and `float3x3` do.
const SIZED_TYPES: &str = "bool bvec dmat double dvec dword fixed float fvec half hvec int ivec mat min10float min12int \
                           min16float min16int min16uint real uint uvec vec";

/// Types that come in many forms, as `sampler2D` and `samplerCubeShadow` do.
const RESOURCES: [&str; 9] =
    ["sampler", "isampler", "usampler", "image", "iimage", "uimage", "texture", "Texture", "Sampler"];

/// GLSL's, which may not be declared again, and those of HLSL that are written out, which a name would hide.
const FUNCTIONS: &str = "
    abs acos acosh all and any asfloat asin asinh asint asuint atan atan2 atanh ceil clamp cos cosh cross dFdx dFdy
    degrees determinant distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fma frac fract
    frexp fwidth greaterThan greaterThanEqual intBitsToFloat inverse inversesqrt isinf isnan ldexp lerp lessThan
    lessThanEqual log log2 mainImage matrixCompMult max min mix mod modf mul normalize not notEqual or outerProduct
    pow radians reflect refract round roundEven rsqrt saturate select sign sin sinh smoothstep sqrt step tan tanh
    texelFetch transpose trunc uintBitsToFloat";

pub fn is_keyword(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| KEYWORDS.split_whitespace().collect());
    let is_size =
        |rest: &str| rest.trim_end_matches("_t").chars().all(|letter| letter.is_ascii_digit() || letter == 'x');
    let is_form = |rest: &str| !rest.contains('_') && !rest.starts_with(|first: char| first.is_lowercase());
    WORDS.contains(word)
        || SIZED_TYPES.split(' ').any(|ty| word.strip_prefix(ty).is_some_and(is_size))
        || RESOURCES.iter().any(|ty| word.strip_prefix(ty).is_some_and(is_form))
}

pub fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FUNCTIONS.split_whitespace().collect());
    WORDS.contains(word) || is_keyword(word)
}

/// Whether the translator may declare this name for something that a language lacks.
pub fn is_helper(word: &str) -> bool {
    matches!(word, "both" | "choose" | "either" | "rem") || word.starts_with("make_") || word.starts_with("array_of_")
}

/// Whether no suffix can make it a name of one's own.
pub fn has_reserved_start(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["gl_", "webgl_", "make_", "array_of_"].iter().any(|start| format!("{word}_").starts_with(start))
}

/// `name` in ASCII with no double underscore, and with a suffix if it is taken.
pub fn respelt(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut base = words.collect::<Vec<_>>().join("_");
    if !base.starts_with(|first: char| first.is_ascii_alphabetic()) || has_reserved_start(&base) {
        base = format!("my_{base}").trim_end_matches('_').into();
    }
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    [base.clone(), format!("{base}_")].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
