// How an unrolled tape follows a list: where it has got to, and the record of the entry there.
var<private> list_place: u32;
var<private> list_end: u32;
var<private> next_record: u32;

// Records are counted from the first, so that the shader outlasts changes to the palette and the table.
fn read_entry() {
    let record = entry_record(lists[min(list_place, list_end)]) - u32(numbers[0].x);
    next_record = select(0xffffffffu, record, list_place <= list_end);
}

fn is_alone() -> bool {
    return (lists[list_place] & ALONE) != 0u;
}

fn run(list: u32, point: vec3f, with_materials: bool, radius: f32) -> Outcome {
    list_place = list + 1u;
    list_end = list + lists[list];
    read_entry();
    return run_unrolled(point);
}
