// Counts the nodes that a ray has computed, never too few, so that it can stop before a watchdog stops the GPU.
var<private> work_done: f32;
var<private> work_per_copy: f32;

fn charge_list(length: f32) {
    let work = min(length * frame.work.x, frame.work.y);
    work_done += work;
    work_per_copy = min(work, frame.work.z);
}

// Loops call this in place of `next_cell`.
fn charged_next_cell(cell: vec3f, first: vec3f, last: vec3f) -> vec3f {
    work_done += work_per_copy;
    return next_cell(cell, first, last);
}

fn is_overworked() -> bool {
    return work_done > frame.work.w;
}
