//! What every definition must get right for the rest of the program to use it.

use std::collections::HashSet;

use pomelo_nodes::{Binding, Function, Hooks, Kind, Role, catalogue, library, wgsl};

fn functions(hooks: &Hooks) -> impl Iterator<Item = &Function> {
    let single =
        [&hooks.distance, &hooks.share, &hooks.space, &hooks.second_space, &hooks.index, &hooks.gap, &hooks.disc]
            .into_iter()
            .flatten();
    single.chain(hooks.cells.iter().chain(&hooks.outputs).flatten()).map(|function| &**function)
}

fn all_hooks(kind: &Kind) -> [&Hooks; 2] {
    [false, true].map(|is_flat| kind.hooks_for(is_flat))
}

#[test]
fn there_are_at_least_85_kinds_and_no_name_is_given_twice() {
    assert!(catalogue().len() >= 85);
    let (mut kinds, mut declared) = (HashSet::new(), HashSet::new());
    declared.extend(wgsl::items(include_str!("../../src/helpers.wgsl")).iter().map(|item| item.name.clone()));
    for kind in catalogue() {
        assert!(kinds.insert(&kind.name), "{}", kind.name);
        let inputs: HashSet<_> = kind.inputs.iter().map(|input| &input.name).collect();
        assert_eq!(inputs.len(), kind.inputs.len(), "{}", kind.name);
        for item in wgsl::items(&kind.formula) {
            assert!(declared.insert(item.name.clone()), "{} declares `{}` again", kind.name, item.name);
        }
    }
}

#[test]
fn every_kind_and_input_has_help() {
    for kind in catalogue() {
        for help in kind.inputs.iter().map(|input| &input.help).chain([&kind.help]) {
            assert!(help.ends_with('.'), "{}: {help:?}", kind.name);
        }
    }
}

#[test]
fn no_local_hides_a_declaration_and_none_is_unused() {
    let mut used = HashSet::new();
    for function in catalogue().iter().flat_map(|kind| all_hooks(kind)).flat_map(functions) {
        for item in &function.items {
            used.insert(item.name.as_str());
            let words: Vec<_> = wgsl::words(&item.text).collect();
            let locals = words.windows(2).filter(|pair| matches!(pair[0], "let" | "var")).map(|pair| pair[1]);
            for local in locals.chain(function.params.iter().map(|param| param.name.as_str())) {
                assert!(library().get(local).is_none(), "`{local}` in `{}`", item.name);
            }
        }
    }
    for kind in catalogue().iter().filter(|kind| !matches!(kind.role, Role::Value)) {
        wgsl::items(&kind.formula).iter().for_each(|item| assert!(used.contains(&*item.name), "{}", item.name));
    }
}

#[test]
fn formulas_take_only_what_they_can_be_given() {
    for kind in catalogue() {
        for hooks in all_hooks(kind) {
            if let (Some(share), Some(distance)) = (&hooks.share, &hooks.distance) {
                for param in share.params.iter().filter(|param| !matches!(param.binding, Binding::Operand(_))) {
                    assert!(distance.params.iter().any(|own| own.binding == param.binding), "{}", share.name);
                }
            }
            let takes_corners =
                |function: &Function| function.params.iter().any(|param| matches!(param.binding, Binding::Corner(_)));
            assert!(!hooks.space.as_deref().is_some_and(takes_corners), "{}", kind.name);
            assert!(hooks.cells.is_some() || !functions(hooks).any(takes_corners), "{}", kind.name);
        }
    }
}

#[test]
fn every_input_reaches_a_formula_or_a_table() {
    for kind in catalogue().iter().filter(|kind| !kind.formula.is_empty()) {
        for (index, input) in kind.inputs.iter().enumerate().filter(|(_, input)| !input.ty.is_shape()) {
            let is_applied_for_it = ["material", "cut_material", "color"].contains(&&*input.name)
                || kind.is_primitive() && ["center", "rotation"].contains(&&*input.name)
                || kind.table.is_some() && !input.ty.takes_wire();
            let mut params = functions(kind.hooks()).flat_map(|function| &function.params);
            let is_read = params.any(|param| param.binding == Binding::Input(index));
            assert!(is_applied_for_it || is_read, "{} ignores `{}`", kind.name, input.name);
        }
    }
}
