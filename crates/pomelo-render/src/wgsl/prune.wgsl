// Splits cells. A workgroup takes one parent, and each thread one of its 64 children: it runs the parent's list at
// the child's middle, notes which side of each operator wins throughout the child, and keeps what still matters.
// A child that finds no memory keeps its parent's list, which is longer but as right.
const FINEST_FULL = 2u;
const DEEPEST = 5u;

// Were it a uniform, Mesa's software driver would compile this shader again for every dispatch.
@group(1) @binding(0) var<storage> level: Level;
@group(1) @binding(1) var<storage, read_write> lists: array<u32>;
@group(1) @binding(2) var<storage, read_write> counters: Counters;
@group(1) @binding(3) var<storage, read_write> scratch: array<u32>;
// Cells that wait to be split, each with its address. Levels take turns with the two halves.
@group(1) @binding(4) var<storage, read_write> pending: array<vec4u>;
@group(1) @binding(5) var far_field: texture_storage_3d<rgba16float, write>;

const PRUNES = true;

// Each entry of the parent's list gets two bits from each thread. First they say which sides matter.
const ACCUMULATOR_MATTERS = 1u;
const OTHER_MATTERS = 2u;
// Then they say what becomes of the entry.
const KEPT = 1u;
const KEPT_ALONE = 3u;

const SHARED_WORDS = 16u;
var<workgroup> shared_marks: array<u32, 64u * SHARED_WORDS>;
var<workgroup> distances: array<f32, 64>;
var<workgroup> scratch_start: u32;
var<workgroup> words_needed: atomic<u32>;
var<workgroup> words_start: u32;

var<private> thread: u32;
var<private> open_word: u32;
var<private> open_marks: u32;
// Made of what was fetched ahead, only so that the fetches are not optimised away.
var<private> fetched: u32;
// The widest blend that kept both its sides.
var<private> widest_blend: f32;

// Whether there was scratch memory for a list too long for the shared marks.
var<private> has_marks: bool;

fn marks(word: u32) -> u32 {
    if word < SHARED_WORDS {
        return shared_marks[64u * word + thread];
    }
    return scratch[scratch_start + 64u * (word - SHARED_WORDS) + thread];
}

fn set_marks(word: u32, bits: u32) {
    if word < SHARED_WORDS {
        shared_marks[64u * word + thread] = bits;
    } else if has_marks {
        scratch[scratch_start + 64u * (word - SHARED_WORDS) + thread] = bits;
    }
}

fn close_word() {
    // A loop comes back to the same entries, and a side matters if it does on any turn.
    if HAS_LOOPS && has_marks {
        open_marks |= marks(open_word);
    }
    set_marks(open_word, open_marks);
    open_marks = 0u;
}

// A long list is run by few threads, which would wait for memory at every entry. So each fetches a later one.
fn look_ahead(done: u32, place: u32, end: u32) {
    if done % 32u == 1u && end - place > 64u {
        let at = entry_record(lists[place + 32u + thread % 32u]);
        fetched ^= code[at - 3u].x ^ code[at - 2u].x ^ code[at].x;
    }
}

// Notes which sides of an operator matter, and gives the slope of what is left.
fn choose(place: u32, at: u32, a: Outcome, b: Outcome, radius: f32) -> f32 {
    let facts = record_facts(at);
    let flags = code[at - 2u].w;
    let local_radius = radius * facts.w;
    let margin = facts.z + (a.slope + b.slope) * local_radius;
    var lead = 0.0;
    if (flags & JOINS_UNION) != 0u {
        lead = b.distance - a.distance;
        // A steeper side may be nearer than its distance says, and then rays must still see it.
        let step_lead = b.distance / b.slope - a.distance / a.slope;
        if lead * (b.slope - a.slope) > 0.0 && sign(lead) * step_lead < 2.0 * local_radius {
            lead = 0.0;
        }
    } else if (flags & JOINS_INTERSECTION) != 0u {
        lead = a.distance - b.distance;
    } else if (flags & JOINS_SUBTRACTION) != 0u {
        lead = max(a.distance + b.distance, 0.0);
    } else if (flags & JOINS_MARKING) != 0u {
        lead = max(b.distance, 0.0);
    }

    var slope = max(a.slope, b.slope) * facts.y + facts.x * f32((code[at].x & 15u) != STEP_FOLD);
    var matters = ACCUMULATOR_MATTERS | OTHER_MATTERS;
    if abs(lead) > margin && radius < EMPTY {
        slope = select(b.slope, a.slope, lead > 0.0);
        matters = select(OTHER_MATTERS, ACCUMULATOR_MATTERS, (lead > 0.0) == ((code[at].x & OTHER_IS_FIRST) == 0u));
    } else {
        widest_blend = max(widest_blend, facts.z / facts.w);
    }
    if place / 16u != open_word {
        close_word();
        open_word = place / 16u;
    }
    open_marks |= matters << (2u * (place % 16u));
    return slope;
}

// Walks back from the result, marking the entries that it depends on, and counts them.
fn mark_survivors(list: u32, length: u32) -> u32 {
    var live = ACCUMULATOR;
    var count = 0u;
    // The last entry kept, if all it does is to load a register for the last time.
    var reloaded = 0u;
    var reloaded_at = 0u;
    for (var word = (length + 15u) / 16u; word > 0u;) {
        word--;
        let sides = marks(word);
        var kept = 0u;
        // The places that exist, less those where only the accumulator matters, which need no look.
        var places = (0x55555555u >> (32u - 2u * min(length - 16u * word, 16u))) & ~(sides & ~(sides >> 1u));
        while places != 0u && live != 0u {
            let bit = firstLeadingBit(places);
            places ^= 1u << bit;
            let entry = lists[list + 1u + 16u * word + bit / 2u];
            let notes = code[entry_record(entry) - 2u];
            if (live & notes.y) == 0u {
                continue;
            }
            var reads = notes.x;
            var loads = 0u;
            let is_alone = (entry & ALONE) != 0u || ((sides >> bit) & 3u) == OTHER_MATTERS;
            var step = STEP_FOLD;
            if HAS_REGISTERS {
                step = code[entry_record(entry)].x & 15u;
            }
            if is_alone {
                reads &= ~ACCUMULATOR;
                if step == STEP_COMBINE {
                    reads = 1u << min((code[entry_record(entry)].y & REGISTER_MASK) - 1u, 30u);
                    loads = reads & ~live & ~HIGH_REGISTERS;
                }
            }
            live = (live & ~(notes.y & ~HIGH_REGISTERS)) | reads;
            if step == STEP_SAVE && notes.y == reloaded {
                // Saving and loading straight back does nothing.
                let cleared = ~(3u << (2u * (reloaded_at % 16u)));
                if reloaded_at / 16u == word {
                    kept &= cleared;
                } else {
                    set_marks(reloaded_at / 16u, marks(reloaded_at / 16u) & cleared);
                }
                count--;
            } else {
                kept |= select(KEPT, KEPT_ALONE, is_alone) << bit;
                count++;
            }
            reloaded = loads;
            reloaded_at = 16u * word + bit / 2u;
        }
        set_marks(word, kept);
    }
    return count;
}

fn write_survivors(list: u32, length: u32, start: u32) {
    var out = start;
    for (var word = 0u; 16u * word < length; word++) {
        let kept = marks(word);
        for (var places = kept & 0x55555555u; places != 0u; places &= places - 1u) {
            let bit = firstTrailingBit(places);
            out++;
            lists[out] = lists[list + 1u + 16u * word + bit / 2u] | select(0u, ALONE, ((kept >> bit) & 3u) == KEPT_ALONE);
        }
    }
    lists[start] = out - start;
}

// How steep the field is, from a cell's neighbours in its brick. It is well under 1 only where a shape is squashed.
fn steepness() -> f32 {
    var change = vec3f();
    for (var axis = 0u; axis < 3u; axis++) {
        let stride = 1u << (2u * axis);
        let place = (thread / stride) % 4u;
        let before = distances[thread - select(0u, stride, place > 0u)];
        let after = distances[thread + select(0u, stride, place < 3u)];
        change[axis] = max(abs(before - distances[thread]), abs(after - distances[thread]));
    }
    // A level stretch is the gap between a repeat's copies, which ends with the repeat.
    let steepest = 1.2 * length(change) / level.texel;
    return select(min(steepest, 1.0), 1.0, steepest < 0.01);
}

@compute @workgroup_size(64)
fn prune(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    thread = lane;
    if group.x == 0u && lane == 0u {
        atomicStore(&counters.scratch[1u - level.turn], 0u);
    }
    let is_sparse = level.depth > FINEST_FULL;
    let half = arrayLength(&pending) / 2u;
    let index = (level.first_group + group.x) * level.group_stride % level.group_count;
    let bricks = (level.size + 3u) / 4u;
    var parent = vec4u(index % bricks.x, index / bricks.x % bricks.y, index / (bricks.x * bricks.y), 0u);
    var inherited = cell_word(0u, level.whole_slope);
    if is_sparse {
        parent = pending[(level.depth - 1u) % 2u * half + index];
    } else {
        parent.w = level.parents + place_in_level(parent.xyz, (bricks + 3u) / 4u);
    }
    if level.depth > 0u {
        inherited = lists[parent.w];
    }
    let list = inherited & ADDRESS;
    let length = lists[list];
    let words = (length + 15u) / 16u;
    if lane == 0u {
        atomicStore(&words_needed, 0u);
    }
    if lane == 0u && words > SHARED_WORDS {
        scratch_start = atomicLoad(&counters.scratch[level.turn]);
        if scratch_start < arrayLength(&scratch) {
            scratch_start = atomicAdd(&counters.scratch[level.turn], 64u * (words - SHARED_WORDS));
        }
    }
    workgroupBarrier();
    has_marks = words <= SHARED_WORDS || scratch_start + 64u * (words - SHARED_WORDS) <= arrayLength(&scratch);

    let cell = 4u * parent.xyz + vec3u(lane & 3u, (lane >> 2u) & 3u, lane >> 4u);
    let is_cell = is_sparse || all(cell < level.size);
    let radius = 0.88 * level.cell_size;
    var here = Outcome(EMPTY, 1.0, Material());
    var count = length;
    if is_cell {
        for (var word = 0u; word < words; word++) {
            set_marks(word, 0u);
        }
        here = run(list, level.low + (vec3f(cell) + 0.5) * level.cell_size, false, radius);
        close_word();
    }
    if level.group_count == 0u {
        scratch[0] = fetched;
    }
    let step = here.distance / max(here.slope, 1.0);
    // Only cells whose lists rays will run get their own. The coarser levels' are for their children.
    let is_wanted = level.depth != FINEST_FULL || (step < (NEAR + 1.0) * level.texel && step > -2.0 * radius);
    if is_cell && is_wanted && has_marks && length > 1u {
        count = mark_survivors(list, length);
    }
    distances[lane] = here.distance;
    var offset = 0u;
    if count < length {
        offset = atomicAdd(&words_needed, count + 1u);
    }
    workgroupBarrier();
    if lane == 0u {
        let needed = atomicLoad(&words_needed) + select(0u, 64u, is_sparse);
        words_start = 0u;
        if needed > 0u && atomicLoad(&counters.lists) < arrayLength(&lists) {
            let start = atomicAdd(&counters.lists, needed);
            words_start = select(0u, start, start + needed <= arrayLength(&lists));
        }
    }
    workgroupBarrier();
    if !is_cell || (is_sparse && words_start == 0u) {
        return;
    }

    var word = inherited;
    if count < length && words_start != 0u {
        let start = words_start + select(0u, 64u, is_sparse) + offset;
        write_survivors(list, length, start);
        word = cell_word(start, here.slope);
    }
    let address = select(level.cells + place_in_level(cell, bricks), words_start + lane, is_sparse);
    lists[address] = word;
    if is_sparse && lane == 0u {
        lists[parent.w] = IS_BRICK | words_start;
    }
    if level.depth == FINEST_FULL {
        textureStore(far_field, cell, vec4f(clamp(vec2f(here.distance, step) / level.texel, vec2f(-6e4), vec2f(6e4)), steepness(), 0.0));
    }
    // Smaller cells shorten a list only while they are large beside its blends.
    let is_split = level.depth < FINEST_FULL || (count > level.long_list && abs(step) < 2.0 * radius && 4.0 * radius > widest_blend);
    let kept_words = (select(length, count, word != inherited) + 15u) / 16u;
    if is_split && kept_words > SHARED_WORDS {
        atomicAdd(&counters.scratch_wanted[level.depth], kept_words - SHARED_WORDS);
    }
    if is_split && level.depth >= FINEST_FULL && level.depth < DEEPEST {
        let place = atomicAdd(&counters.pending[level.depth], 1u);
        if place < half {
            pending[level.depth % 2u * half + place] = vec4u(cell, address);
        }
    }
}
