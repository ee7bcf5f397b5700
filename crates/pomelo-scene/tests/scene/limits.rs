use std::fmt::Write;

use pomelo_scene::limits::*;
use pomelo_scene::{Edit, Scene};

use crate::{refusal, scene};

#[test]
fn a_chain_of_100_000_nodes_opens() {
    let mut nodes = String::from(r#""n0": (kind: "sphere"),"#);
    for index in 1..100_000 {
        writeln!(nodes, r#""n{index}": (kind: "twist", wires: {{"shape": "n{}"}}),"#, index - 1).unwrap();
    }
    assert_eq!(scene(&format!(r#"output: "n99999", nodes: {{{nodes}}}"#)).nodes.len(), 100_000);
}

#[test]
fn group_nesting_has_a_limit() {
    let nested = |depth: usize| {
        let mut groups = String::from(r#""g1": (outputs: {"shape": "n"}, nodes: {"n": (kind: "box")}),"#);
        for level in 2..=depth {
            let inner = format!(r#""n": (kind: "group", group: "g{}", values: {{"material": 1}})"#, level - 1);
            write!(groups, r#""g{level}": (outputs: {{"shape": "n"}}, nodes: {{{inner}}}),"#).unwrap();
        }
        format!("Scene(version: 1, groups: {{{groups}}})")
    };
    Scene::from_ron(&nested(MAX_GROUP_DEPTH)).unwrap();
    assert_eq!(
        refusal(&nested(MAX_GROUP_DEPTH + 1)),
        r#"a.ron:1: group "g65": groups may lie at most 64 deep in one another"#
    );
}

#[test]
fn a_group_has_a_limit_on_its_inputs() {
    let inputs: String = (0..=MAX_GROUP_PINS).map(|index| format!(r#""in{index}": (),"#)).collect();
    assert!(
        refusal(&format!(r#"Scene(version: 1, groups: {{"wide": (inputs: {{{inputs}}})}})"#))
            .contains("at most 256 inputs")
    );
}

#[test]
fn a_file_past_a_limit_is_refused_before_its_end() {
    assert!(refusal(&" ".repeat(MAX_FILE_BYTES + 1)).contains("at most 128 MiB"));
    let nodes = r#""":(),"#.repeat(MAX_NODES + 1);
    assert!(refusal(&format!("Scene(version: 1, nodes: {{{nodes} ???")).contains("at most 500000 nodes"));
    assert!(refusal(&",".repeat(MAX_COMMAS + 1)).contains("at most 8000000 fields"));
}

#[test]
fn a_name_has_a_limit_in_files_and_in_edits() {
    let (longest, longer) = ("n".repeat(MAX_NAME_BYTES), "n".repeat(MAX_NAME_BYTES + 1));
    let mut scene = scene(&format!(r#"nodes: {{"{longest}": (kind: "box")}}"#));
    let problem = scene.apply(None, Edit::Rename(longest.into(), longer.as_str().into())).unwrap_err();
    assert!(problem.message.contains("longer than 1000 bytes"));
    assert_eq!(refusal(&format!(r#"Scene(version: 1, groups: {{"{longer}": ()}})"#)), format!("a.ron:1: {problem}"));
}

#[test]
fn code_has_a_limit_on_its_different_texts() {
    let with = |text: fn(usize) -> String, count| {
        let node = |index| {
            let code = format!("fn value() -> f32 {{ return 1.0; }} // {}", text(index));
            format!(r#""n{index}": (kind: "code", values: {{"code": "{code}"}}),"#)
        };
        format!("Scene(version: 1, nodes: {{{}}})", (0..count).map(node).collect::<String>())
    };
    Scene::from_ron(&with(|_| String::new(), MAX_CODE_TEXTS + 1)).unwrap();
    assert!(refusal(&with(|index| index.to_string(), MAX_CODE_TEXTS + 1)).contains("1000 different texts"));
    assert!(refusal(&with(|index| format!("{index:30000}"), 80)).contains("2 MiB in all"));
}
