//! Selection outlines.

use super::*;

/// The colour of each of some pixels in the middle row.
fn row<const N: usize>(image: &LinearImage, columns: [u32; N]) -> [[f32; 3]; N] {
    columns.map(|x| image.pixel([x, 32]).unwrap()[..3].try_into().unwrap())
}

const BLACK: [f32; 3] = [0.0; 3];
const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

#[test]
fn a_line_surrounds_what_is_visible_of_a_subtree_of_any_kinds() {
    // The mesh covers columns 16 to 31, and the shape 32 to 47.
    let mut scene = Scene::new();
    let pair = scene.add(Node::empty().selected(Color::GREEN, 3.0)).unwrap();
    let mesh = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.at([-0.5, 0.0, 0.0]));
    let shape = add_shape(&mut scene, Sdf::cuboid([1.0; 3]), Color::RED, |node| node.at([0.5, 0.0, 0.0]));
    [mesh, shape].into_iter().for_each(|node| scene.set_parent(node, Some(pair)).unwrap());
    let mut view = flat_view(4.0);
    let image = draw(&scene, &view.clone().msaa(Msaa::X4));
    assert_eq!(
        row(&image, [12, 13, 15, 16, 31, 32, 47, 50, 51]),
        [BLACK, GREEN, GREEN, RED, RED, RED, RED, GREEN, BLACK]
    );
    // Corners are round: this one is √8 from the nearest selected pixel, and the next √18.
    assert_eq!([[49, 22], [50, 21]].map(|pixel| image.pixel(pixel).unwrap()[1]), [1.0, 0.0]);

    view.scale_factor = 2.0;
    assert_eq!(row(&draw(&scene, &view), [9, 10]), [BLACK, GREEN]);

    add(&mut scene, Mesh::quad(), Material::unlit(Color::BLUE), |node| {
        node.at([1.0, 0.0, 2.0]).scaled([1.0, 3.0, 1.0])
    });
    assert_eq!(row(&draw(&scene, &flat_view(4.0)), [39, 40, 42, 43]), [RED, GREEN, GREEN, BLUE]);
}

#[test]
fn an_inner_selection_replaces_an_outer_one_and_both_can_be_cleared() {
    let mut scene = Scene::new();
    let outer = add(&mut scene, Mesh::cube(), Material::unlit(Color::RED), |node| node.at([-1.0, 0.0, 0.0]));
    let inner = node(&mut scene, Mesh::cube(), Material::unlit(Color::RED)).at([2.0, 0.0, 0.0]);
    let inner = scene.add_child(outer, inner.selected(Color::BLUE, 1.0)).unwrap();
    scene.update_effects(outer, |effects| effects.selection = Some(SelectionOutline::new(Color::GREEN, 2.0))).unwrap();
    let columns = [25, 38, 39];
    assert_eq!(row(&draw(&scene, &flat_view(4.0)), columns), [GREEN, BLACK, BLUE]);
    scene.update_effects(inner, |effects| effects.selection = None).unwrap();
    assert_eq!(row(&draw(&scene, &flat_view(4.0)), columns), [GREEN; 3]);
    scene.update_effects(outer, |effects| effects.selection = None).unwrap();
    assert_eq!(row(&draw(&scene, &flat_view(4.0)), columns), [BLACK; 3]);
}
