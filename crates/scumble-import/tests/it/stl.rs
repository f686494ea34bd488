//! STL: the layouts of text, and the colours of facets.

use scumble_import::ErrorKind::{Invalid, Truncated};

use crate::fixture::*;
use crate::plain::{assert_shows, binary_stl, corners, hinge, only_mesh, text_stl};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const GREY: [f32; 4] = [0.6, 0.6, 0.6, 1.0];

fn stl(text: &str) -> Loaded {
    load("a.stl", text.as_bytes()).unwrap()
}

#[test]
fn a_text_stl_may_have_several_solids_in_capitals_with_broken_normals() {
    let [first, second] = hinge(50.0).map(|triangle| text_stl(&[triangle]));
    let text = first.replace("solid part", "solid").replace("normal 0", "normal -1.#IND") + &second.to_uppercase();
    let loaded = load("a.stl", text.as_bytes()).unwrap();
    assert_shows(&loaded, &hinge(50.0));
    assert_eq!(loaded.names(), ["a", "PART"]);
}

#[test]
fn a_text_stl_may_have_a_colour_and_its_spaces_elsewhere() {
    let text = text_stl(&hinge(50.0)).replace("solid ", "solid").replacen('\n', "\ncolor 1 0 0\n", 1);
    let text = text.replace("endloop", "end loop").replace("endfacet", "end facet").replace("outer loop", "outerloop");
    assert_shows(&load("a.stl", text.as_bytes()).unwrap(), &hinge(50.0));
}

#[test]
fn a_binary_stl_may_have_no_count_or_bytes_to_spare() {
    let mut file = binary_stl("solid", &hinge(50.0));
    assert_shows(&load("a.stl", &[&file[..], b"\r\n"].concat()).unwrap(), &hinge(50.0));
    file[80] = 1;
    let warning = "a.stl: 50 bytes follow the facets that its header counts; they are ignored";
    assert_eq!(load("a.stl", &file).unwrap().warnings(), [warning]);
    file[80] = 0;
    assert_shows(&load("a.stl", &file).unwrap(), &hinge(50.0));
}

#[test]
fn the_layout_of_text_and_its_closing_words_do_not_matter() {
    let text = text_stl(&hinge(50.0));
    let variants = [
        text.replace('\n', " "),
        text.replace("\n    ", " ").replace("\n  endfacet", " endfacet"),
        text.replace("vertex ", "vertex\n").replace(" 0 ", "\n0\n"),
        text.replace("endloop", "").replace("outer loop", "").replace("normal 0 0 0", ""),
        text.replace("endfacet", ""),
        format!("Bracket, rev. 2\nsolid part\n{text}endsolid part\nEnd of file"),
    ];
    for text in variants {
        let loaded = stl(&text);
        assert_shows(&loaded, &hinge(50.0));
        assert_eq!(loaded.names(), ["part"], "{text}");
    }
    assert_eq!(stl(&text.replacen("solid part", "solid facet cutter #2 # new", 1)).names(), ["facet cutter #2"]);
    assert_eq!(stl(&text.replacen("solid part", "", 1)).names(), ["a"]);
    assert_eq!(stl(&(text.replace("endsolid part", "") + &text)).names(), ["part", "part"]);
}

#[test]
fn a_file_cut_within_a_facet_is_an_error_and_one_without_endsolid_a_warning() {
    let text = text_stl(&hinge(50.0));
    let last_facet = text.rfind(" facet").unwrap() + 2..text.rfind("\nendsolid").unwrap();
    for length in last_facet.clone() {
        assert_eq!(load("a.stl", &text.as_bytes()[..length]).unwrap_err().kind(), Truncated, "{}", &text[..length]);
    }
    assert_eq!(load("a.stl", b"solid part\n").unwrap_err().kind(), Truncated);
    let loaded = stl(&text[..last_facet.end]);
    assert_eq!(corners(&loaded).len(), 6);
    assert_eq!(loaded.warnings(), [r#"a.stl: it has no "endsolid" after its last facet, so it may be cut short"#]);
}

#[test]
fn a_stray_word_is_an_error_in_a_facet_and_a_warning_between_them() {
    let text = text_stl(&hinge(50.0));
    let message = r#"a.stl: line 4, column 1: "vertx" has no place in a facet: "vertx 0 0 0""#;
    assert_error(load("a.stl", text.replacen("vertex", "vertx", 1).as_bytes()), Invalid, message);
    let warning = r#"a.stl: lines that begin with these words are ignored: "units""#;
    assert_eq!(stl(&text.replacen('\n', "\nunits mm\n", 1)).warnings(), [warning]);
    let warning = "a.stl: faces or lines with too few corners are left out; it has 1";
    assert_eq!(stl(&text.replacen("vertex 0 0 0", "", 1)).warnings(), [warning]);
}

/// The colour that each triangle shows.
fn shown_colors(loaded: &Loaded) -> Vec<[f32; 4]> {
    let (mesh, material) = (only_mesh(loaded), loaded.scene.materials().next().unwrap().1);
    let vertex_color = |index: u32| glam::Vec4::from(mesh.colors.get(index as usize).copied().unwrap_or([1.0; 4]));
    let shown = |&index: &u32| (vertex_color(index) * glam::Vec4::from(material.color.to_array())).to_array();
    mesh.indices.iter().step_by(3).map(shown).collect()
}

fn facet_colors(header: &[u8], attributes: &[u16]) -> Vec<[f32; 4]> {
    let mut file = binary_stl("", &vec![hinge(50.0)[0]; attributes.len()]);
    file[..header.len()].copy_from_slice(header);
    for (facet, bits) in file[84..].chunks_mut(50).zip(attributes) {
        facet[48..].copy_from_slice(&bits.to_le_bytes());
    }
    shown_colors(&load("a.stl", &file).unwrap())
}

#[test]
fn facets_have_colours_by_each_convention() {
    assert_eq!(facet_colors(b"VisCAM", &[0xfc00, 0x801f, 0]), [RED, BLUE, GREY]);
    assert_eq!(facet_colors(b"VisCAM", &[0xfc00; 2]), [RED; 2]);
    assert_eq!(facet_colors(b"STL COLOR=\0\xff\0\xff", &[0x001f, 0x7c00, 0x8000]), [RED, BLUE, GREEN]);
    assert_eq!(facet_colors(b"COLOR=\0\xff\0\xff", &[0; 2]), [GREEN; 2]);
    assert_eq!(facet_colors(b"COLOR=\x7f\x7f\x7f MATERIAL=", &[0x801f, 0xfc00]), [RED, BLUE]);
    let text = text_stl(&hinge(50.0)).replacen('\n', "\ncolor 0 0 1\n", 1);
    assert_eq!(shown_colors(&stl(&text)), [BLUE; 2]);
}

#[test]
fn junk_in_the_attribute_bytes_is_no_colour() {
    for junk in
        [[0; 4], [0x2020; 4], [0xcccc; 4], [0xffff; 4], [0x8000; 4], [1, 2, 3, 4], [0x9a31, 0x1b07, 0xe2f4, 0x5c6d]]
    {
        assert_eq!(facet_colors(b"solid", &junk), [GREY; 4], "{junk:x?}");
    }
    assert_eq!(facet_colors(b"COLOR=\x7f\x7f\x7f MATERIAL=", &[0; 2]), [GREY; 2]);
}
