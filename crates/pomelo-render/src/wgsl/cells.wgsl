// Cells are kept in `lists` in bricks of 4 x 4 x 4. A cell is one word: the address of its list with the slope of
// what is in it, or the address of a finer brick.
const IS_BRICK = 0x80000000u;
const ADDRESS = 0x1ffffffu;

// Within this many cells of the surface, distances come from the lists. Further out they are interpolated.
const NEAR = 2.0;

fn cell_word(list: u32, slope: f32) -> u32 {
    return list | (u32(clamp(ceil(6.0 * log2(slope) - 1e-3), 0.0, 63.0)) << 25u);
}

fn cell_slope(word: u32) -> f32 {
    return exp2(f32(word >> 25u) / 6.0);
}

fn place_in_brick(cell: vec3u) -> u32 {
    return dot(cell & vec3u(3u), vec3u(1u, 4u, 16u));
}

fn place_in_level(cell: vec3u, bricks: vec3u) -> u32 {
    let brick = cell >> vec3u(2u);
    return 64u * (brick.x + bricks.x * (brick.y + bricks.y * brick.z)) + place_in_brick(cell);
}
