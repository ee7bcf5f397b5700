//! Scenes as people save, type and paste them.

use insta::assert_snapshot;
use pomelo_scene::Scene;

use crate::refusal;

#[test]
fn notepad_and_loose_typing_read_like_a_clean_file() {
    let clean = "// Hello\nScene(version: 1, output: \"a\", render: (aa: 3), nodes: {\n\"a\": (kind: \"box\", values: {\"round\": 1.0})})";
    let loose = "\u{feff}// Hello\r\nScene(version: 1.0, output: Some(\"a\"), render: Render(aa: 3.0,), nodes: {\r\n\"a\": (kind: \"box\", values: {\"round\": /* r */ 1}, wires: {})}) // end";
    assert_eq!(Scene::from_ron(loose).unwrap(), Scene::from_ron(clean).unwrap());
}

const CLEAN: &str =
    "// Café\nScene(version: 1, nodes: {\n// 柚\n\"a\": (kind: \"text\", values: {\"text\": r\"A\nB\"}),\n})";

#[test]
fn any_line_ends_and_byte_order_mark_read_like_a_clean_file() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}{}", CLEAN.replace('\n', end));
        let utf_16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.clone().into_bytes(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
            assert_eq!(Scene::from_bytes(&bytes).unwrap(), Scene::from_ron(CLEAN).unwrap());
        }
        assert!(refusal(&text.replace("kind", "knid")).starts_with("a.ron:4:"));
    }
}

#[test]
fn another_encoding_is_refused_at_its_line() {
    let problem = &Scene::from_bytes(b"Scene(version: 1)\r\n// Caf\xe9").unwrap_err()[0];
    assert_eq!((problem.line, problem.message.contains("UTF-8")), (Some(2), true));
}

#[test]
fn slips_of_typing_are_named() {
    let slips = [
        r#""a": (kind: “box”)"#,
        r#"“a”: (kind: "box")"#,
        r#""a": (kind: "box”), "b": (kind: "box")"#,
        r#""a": (kind: 'box')"#,
        r#""a": (kind: box)"#,
        r#"a: (kind: "box")"#,
        "\"a\":\u{a0}(kind: \"box\")",
        r#""a"：(kind: "box")"#,
        r#""a": (kind = "box")"#,
        r#""a": {"kind": "box"}"#,
        r#""a": (kind: "box", values: ("round": 1))"#,
        r#""a": (kind: "box", values: {"round": −1})"#,
        r#""a": (kind: "box", values: {"round": 0,5})"#,
        r#""a": (kind: "box", values: {"round": 5mm})"#,
        r#""a": (kind: "box", values: {"round": "5"})"#,
        r#""a": (kind: "box", values: {"size": [1, 2, 3]})"#,
        r#""a": (kind: "box", values: {"size": (1 2 3)})"#,
        r#""a": (kind: "box", muted: True)"#,
        r#""a": (kind: "box") # A box."#,
        r#""a": (kind: "box""#,
    ];
    let told =
        slips.map(|slip| format!("{slip}\n    {}\n", refusal(&format!("Scene(version: 1, nodes: {{\n{slip}\n}})"))));
    assert_snapshot!(told.concat());
}

#[test]
fn pasted_text_is_a_scene_or_some_lines_of_one() {
    let whole = Scene::from_pasted(CLEAN).unwrap();
    let lines = "\u{feff}\r// 柚\r\t\"a\": (kind: \"text\", values: {\"text\": \"A\\nB\"}) // End";
    assert_eq!(Scene::from_pasted(lines).unwrap().nodes, whole.nodes);
}
