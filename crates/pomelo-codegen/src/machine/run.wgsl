// The interpreter. Its host declares `lists`, and `PRUNES` with the functions `choose` and `look_ahead`.

// A saved shape has its distance in x and its slope in y.
var<private> registers: array<vec4f, REGISTER_COUNT>;
var<private> saved_materials: array<Material, REGISTER_COUNT>;

struct Outcome {
    distance: f32,
    slope: f32,
    material: Material,
}

fn record_input(typed: vec4u, head: vec4u, wired_bit: u32) -> vec4f {
    if HAS_WIRES && (head.y & wired_bit) != 0u {
        return registers[typed.x];
    }
    return bitcast<vec4f>(typed);
}

fn entry_record(entry: u32) -> u32 {
    return entry & ~(COSMETIC | ALONE);
}

// Slope or extra, gain, reach and stretch.
fn record_facts(at: u32) -> vec4f {
    return bitcast<vec4f>(code[at - 3u]);
}

fn run_placed(head: vec4u, at: u32, first: vec4u, point: vec3f) -> f32 {
    var p = point;
    if HAS_WIRES && (head.y & REGISTER_MASK) != 0u {
        p = registers[head.y & REGISTER_MASK].xyz;
    }
    var factor = 1.0;
    if HAS_TRANSFORMS && (head.x & IS_TRANSFORMED) != 0u {
        let scale = bitcast<vec4f>(code[at - 4u]).xyz;
        p = transform_space(p, bitcast<vec4f>(code[at - 6u]).xyz, bitcast<vec4f>(code[at - 5u]), scale);
        factor = op_transform(1.0, scale);
    }
    p -= record_input(first, head, WIRED_CENTER).xyz;
    if HAS_TURNS && (head.x & IS_TURNED) != 0u {
        p = unrotate(p, record_input(code[at - 1u], head, WIRED_ROTATION));
    }
    return select(factor * run_primitive(head, at, first, p), EMPTY, factor == EMPTY);
}

fn saved_outcome(place: u32, with_materials: bool) -> Outcome {
    var outcome = Outcome(registers[place].x, registers[place].y, Material());
    if with_materials {
        outcome.material = saved_materials[place];
    }
    return outcome;
}

// Runs a list at a point. `radius` is that of the cell being pruned.
fn run(list: u32, point: vec3f, with_materials: bool, radius: f32) -> Outcome {
    var so_far = Outcome(EMPTY, 1.0, Material());
    // How many of the open loops are too wide to prune inside.
    var wide_loops = 0.0;
    if HAS_WIRES {
        registers[0] = vec4f(point, 0.0);
    }
    let end = list + lists[list];
    for (var place = list + 1u; place <= end; place++) {
        let entry = lists[place];
        if PRUNES {
            look_ahead(place - list, place, end);
        }
        if entry >= COSMETIC && !with_materials {
            continue;
        }
        let at = entry_record(entry);
        let head = code[at];
        let first = code[at + 1u];
        let step = head.x & 15u;
        let own = head.y & REGISTER_MASK;
        if step <= STEP_COMBINE {
            var other = Outcome();
            if HAS_REGISTERS && step == STEP_COMBINE {
                other = saved_outcome(own, with_materials);
            } else {
                other.distance = run_placed(head, at, first, point);
                if PRUNES {
                    other.slope = record_facts(at).x;
                }
                if with_materials {
                    other.material = material(f32(code[at - 2u].z & 0xffffu));
                }
            }
            if step == STEP_PRIMITIVE || (entry & ALONE) != 0u {
                so_far = other;
                continue;
            }
            var a = so_far;
            var b = other;
            if HAS_SWAPS && (head.x & OTHER_IS_FIRST) != 0u {
                a = other;
                b = so_far;
            }
            so_far.distance = run_operator(head, at, a.distance, b.distance);
            if PRUNES {
                so_far.slope = choose(place - list - 1u, at, a, b, select(EMPTY, radius, wide_loops == 0.0));
            }
            if with_materials {
                let notes = code[at - 2u];
                if (notes.w & HAS_CUT) != 0u {
                    b.material = painted(a.material, f32(notes.z >> 16u));
                }
                so_far.material = blend(a.material, b.material, run_share(head, at, a.distance, b.distance));
            }
        } else if HAS_REGISTERS && step == STEP_SAVE {
            registers[own] = vec4f(so_far.distance, so_far.slope, 0.0, 0.0);
            if with_materials {
                saved_materials[own] = so_far.material;
            }
        } else if HAS_REGISTERS && step == STEP_LOAD {
            so_far = saved_outcome(own, with_materials);
        } else if HAS_MODIFIERS && step == STEP_MODIFY {
            so_far.distance = run_modifier(head, at, so_far.distance);
            if PRUNES {
                so_far.slope *= record_facts(at).y;
            }
        } else if HAS_WIRES && step == STEP_VALUE {
            var slack = 0.0;
            if PRUNES {
                let facts = record_facts(at);
                slack = select(0.0, radius * facts.w, radius * facts.w <= facts.z);
            }
            registers[own] = run_value(head, at, slack);
        } else if HAS_LOOPS && step == STEP_BEGIN {
            // `first` names the registers of the cell and of the block's two ends. The loop's own holds the nearest
            // distance, the steepest slope, where the loop starts, and whether it is too wide.
            registers[first.x] = vec4f(registers[first.y].xyz, cell_count(registers[first.y].xyz, registers[first.z].xyz));
            let is_wide = f32(PRUNES && radius * record_facts(at).w > record_facts(at).z);
            registers[own] = vec4f(EMPTY, 0.0, f32(place - list), is_wide);
            wide_loops += is_wide;
        } else if HAS_LOOPS && step == STEP_END {
            let all = registers[own];
            if with_materials && so_far.distance < all.x {
                saved_materials[own] = so_far.material;
            }
            registers[own] = vec4f(min(all.x, so_far.distance), max(all.y, so_far.slope), all.zw);
            let cell = registers[first.x];
            if cell.w > 1.0 {
                registers[first.x] = vec4f(charged_next_cell(cell.xyz, registers[first.y].xyz, registers[first.z].xyz), cell.w - 1.0);
                place = list + u32(all.z);
                continue;
            }
            so_far = saved_outcome(own, with_materials);
            if PRUNES {
                so_far.slope *= record_facts(at).y;
                wide_loops -= all.w;
            }
        } else if with_materials {
            let notes = code[at - 2u];
            so_far.material = painted(so_far.material, f32(notes.z));
            if notes.w == HAS_COLOR {
                so_far.material = tinted(so_far.material, record_input(first, head, WIRED_CENTER).rgb);
            }
        }
    }
    return so_far;
}
