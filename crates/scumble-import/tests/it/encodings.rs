//! Robots, COLLADA and PCD as editors on other systems save them again.

use scumble_import::Export;

use crate::fixture::*;

/// The scene file that holds all of a scene, and nothing of where it came from.
fn whole(name: &str, file: &[u8]) -> String {
    let (loaded, folder) = (load_upright(name, file).unwrap(), Folder::new());
    assert_eq!(loaded.warnings(), [""; 0]);
    Export::new(&loaded.scene).save(folder.path("a.json")).unwrap();
    std::fs::read_to_string(folder.path("a.json")).unwrap()
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    for name in ["everything.urdf", "everything.dae", "everything.pcd"] {
        let text = std::fs::read_to_string(corpus(name)).unwrap();
        let expected = whole(name, text.as_bytes());
        for ending in ["\n", "\r\n", "\r", " \t\n\n"] {
            let text = text.trim_end().replace('\n', ending);
            // An editor may or may not change what the declaration says.
            for marked in [format!("\u{feff}{text}"), format!("\u{feff}{}", text.replace("utf-8", "UTF-16"))] {
                let little = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
                let big = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes));
                for file in [marked.as_bytes(), &little, &big] {
                    assert_eq!(whole(name, file), expected, "{name} with {ending:?}");
                }
            }
            let latin = Vec::from_iter(text.replace("utf-8", "ISO-8859-1").chars().map(|letter| letter as u8));
            assert_eq!([whole(name, text.as_bytes()), whole(name, &latin)], [&*expected; 2], "{name} with {ending:?}");
        }
    }
}

#[test]
fn a_second_byte_order_mark_changes_nothing() {
    for name in ["everything.urdf", "everything.dae"] {
        let text = std::fs::read_to_string(corpus(name)).unwrap();
        let text = Vec::from_iter(text.split('<').map(str::trim)).join("<");
        assert_eq!(whole(name, format!("\u{feff}\u{feff}{text}").as_bytes()), whole(name, text.as_bytes()), "{name}");
    }
}
