//! What egui leaves undone at the end of a pass.

use egui::containers::menu::MenuState;
use egui::{Context, FullOutput, Order, Plugin};

/// A minute of constant use.
const PASSES_BETWEEN_SWEEPS: u64 = 3600;

pub struct Upkeep {
    last_sweep: u64,
}

impl Upkeep {
    pub fn install(context: &Context) -> Self {
        context.add_plugin(FocusOnShown);
        Self { last_sweep: 0 }
    }

    /// egui remembers every field and tooltip that it has known, and each node has its own. This also drops fonts that
    /// were added in this pass.
    pub fn sweep(&mut self, context: &Context) {
        let pass = context.cumulative_pass_nr();
        if pass >= self.last_sweep + PASSES_BETWEEN_SWEEPS && is_at_rest(context) {
            self.last_sweep = pass;
            context.memory_mut(|memory| {
                let old = std::mem::take(memory);
                (memory.options, memory.data) = (old.options, old.data);
                memory.data.remove_by_type::<MenuState>();
            });
        }
    }
}

fn is_at_rest(context: &Context) -> bool {
    let (layers, focused) = context.memory(|memory| (memory.areas().visible_layer_ids(), memory.focused()));
    layers.iter().all(|layer| layer.order == Order::Background)
        && focused.is_none()
        && !context.input(|input| input.pointer.any_down())
}

/// A field can be given the focus a pass before it is shown, and AccessKit panics if it is told of that.
struct FocusOnShown;

impl Plugin for FocusOnShown {
    fn debug_name(&self) -> &'static str {
        "focus on shown"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        if let Some(update) = &mut output.platform_output.accesskit_update
            && update.nodes.iter().all(|(id, _)| *id != update.focus)
        {
            update.focus = egui::accesskit_root_id().accesskit_id();
        }
    }
}
