//! Materials with WGSL of their own.

use scumble::*;

use crate::support::*;

/// A shader whose `surface` changes `out` with these statements, which start on line 3.
fn shader(statements: &str) -> MaterialShader {
    MaterialShader::new(format!(
        "fn surface(fragment: Fragment, base: Surface) -> Surface {{\n var out = base;\n{statements}\n return out;\n}}"
    ))
}

#[test]
fn materials_of_one_shader_share_a_draw_and_read_their_parameters_and_payloads() {
    let mut scene = Scene::new();
    let quad = scene.add_mesh(Mesh::quad()).unwrap();
    let source = "out.unlit = true;
        out.color = parameter(fragment, 7) + parameter(fragment, 8);
        out.color.g = bitcast<f32>(payload(fragment).x);
        out.color.b = world_position(fragment).y * view_direction(fragment).z;";
    for (red, x) in [(0.25, -1.0), (0.75, 1.0)] {
        let material =
            scene.add_material(Material::default().shader(shader(source), [[red, 0.0, 0.0, 1.0]; 8])).unwrap();
        let copies =
            [(0.1f32, -1.0), (0.9, 1.0)].map(|(green, y)| Instance::at([x, y, 0.0]).payload(Payload::new(green)));
        scene.add(Node::mesh(quad, material).instances(copies)).unwrap();
    }
    let view = flat_view(4.0);
    assert_eq!(scene.plan(&view).unwrap().draws, 1);
    for path in [RasterPath::Hardware, RasterPath::Compute] {
        let image = headless_with(Settings::default().raster_path(path)).render_linear(&scene, &view).unwrap();
        assert_color(image.pixel([16, 48]).unwrap(), [0.25, 0.1, 0.0]);
        assert_color(image.pixel([48, 16]).unwrap(), [0.75, 0.9, 15.5 / 16.0]);
    }
}

#[test]
fn a_mesh_of_points_is_coloured_by_its_shader() {
    let mut scene = Scene::new();
    let point = Mesh::new([[0.5 / 64.0, 0.5 / 64.0, 0.0]], [0]).with_topology(Topology::Points);
    let material = Material::unlit(Color::RED).shader(shader("out.color.g = f32(payload(fragment).y);"), []);
    add(&mut scene, point, material, |node| node.payload(Payload([0, 1, 0, 0])));
    assert_color(headless().render_linear(&scene, &flat_view(1.0)).unwrap().pixel([32, 31]).unwrap(), [1.0, 1.0, 0.0]);
}

#[test]
fn a_custom_surface_is_lit_as_the_same_plain_one_is() {
    let (mut renderer, view) = (headless(), flat_view(1.0));
    let mut drawn = |material| {
        let mut scene = Scene::new();
        add(&mut scene, Mesh::sphere(), material, |node| node);
        renderer.render_linear(&scene, &view).unwrap()
    };
    let gold =
        shader("out.color = vec4f(1.0, 0.5, 0.25, 1.0); out.metallic = 7.0; out.roughness = 0.25; out.normal *= 3.0;");
    let plain = drawn(Material::new([1.0, 0.5, 0.25]).metallic(1.0).roughness(0.25));
    assert_eq!(differing(&drawn(Material::default().shader(gold, [])), &plain, 0.005), 0);
}

#[test]
fn the_holes_that_a_shader_cuts_are_holes_to_a_pick() {
    let mut scene = Scene::new();
    let wall = add_pane(&mut scene, Color::BLUE, -1.0);
    let holed = Material::unlit(Color::RED)
        .shader(shader("out.color.a = step(parameter(fragment, 0).x, fragment.uv.x);"), [[0.5; 4]]);
    let (quad, material) =
        (scene.add_mesh(Mesh::quad()).unwrap(), scene.add_material(holed.alpha_mode(AlphaMode::Mask(0.5))).unwrap());
    let sheet = scene.add(Node::mesh(quad, material)).unwrap();
    let (mut renderer, view) = (headless(), flat_view(1.0));
    let mut at = |scene: &Scene, x| {
        let color = renderer.render_linear(scene, &view).unwrap().pixel([x, 32]).unwrap();
        (color[0], renderer.pick(scene, &view, [x, 32]).unwrap().unwrap().node)
    };
    assert_eq!([at(&scene, 31), at(&scene, 32)], [(0.0, wall), (1.0, sheet)]);
    scene.update_material(material, |material| material.parameters[0][0] = 0.25).unwrap();
    assert_eq!(at(&scene, 31), (1.0, sheet));
}

#[test]
fn a_shader_may_declare_names_that_the_renderer_uses_too() {
    let source = "\u{feff}/* fn /* nested */ discard @ */ const color = 0.5; // dpdx\r
        struct Light { color: f32, view: f32 }\r
        alias Vertex = vec4f;\r
        const view = Light(color, 0.25);\r
        fn shade(light: Light) -> Vertex { return Vertex(light.color, light.view, color * 2.0, 1.0); }\r
        fn surface(fragment: Fragment, surface: Surface) -> Surface {\r
            var out = surface;\r
            out.color = shade(view) * sample_color(fragment);\r
            return out;\r
        } // no line break follows";
    let mut scene = Scene::new();
    add(&mut scene, Mesh::quad(), Material::unlit(Color::WHITE).shader(MaterialShader::new(source), []), |node| node);
    assert_color(centre(&headless().render_linear(&scene, &flat_view(1.0)).unwrap()), [0.5, 0.25, 1.0]);
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    let whole = MaterialShader::new;
    let mistakes = [
        (shader("\nout.color = = 1;"), 4, "expected expression"),
        (shader("out.colour = vec4f();"), 3, "colour"),
        (shader("\n\nout.roughness = wobble(1.0);"), 5, "wobble"),
        (shader("\nout.color = base.normal;"), 4, ""),
        (shader("out.color = material_of(0u).color;"), 3, "material_of"),
        (shader("\nif out.metallic { out.metallic = 0.0; }"), 4, ""),
        (shader("discard;"), 3, "alpha"),
        (shader("out.roughness = fwidthFine(fragment.uv.x);"), 3, "derivatives"),
        (shader("out = surface(fragment, base);"), 1, "`surface` is recursive"),
        (shader("if true {"), 5, ""),
        (whole("\n@group(0) @binding(0) var<uniform> time: f32;"), 2, "bindings"),
        (whole(""), 1, "must declare `fn surface("),
        (whole("\n\nfn surface(base: Surface) -> Surface { return base; }"), 3, "must declare `fn surface("),
        (
            whole("\nfn surface(fragment: Fragment, base: Surface) -> f32 { return 1.0; }"),
            2,
            "must declare `fn surface(",
        ),
    ];
    for (shader, expected, words) in mistakes {
        let Err(Error::Shader { line, cause, .. }) = check_shader(&shader) else { panic!("{shader:?} passed") };
        assert!(
            line == expected && cause.contains(words) && !cause.contains("custom__"),
            "{shader:?}: {line}: {cause}"
        );
    }
}

#[test]
fn a_frame_with_a_mistake_names_it_and_the_renderer_goes_on() {
    let (mut scene, mut renderer, view) = (Scene::new(), headless(), flat_view(1.0));
    let broken = Material::unlit(Color::RED).named("lava").shader(shader("out.heat = 1.0;"), []);
    let (quad, material) = (scene.add_mesh(Mesh::quad()).unwrap(), scene.add_material(broken).unwrap());
    scene.add(Node::mesh(quad, material)).unwrap();
    for _ in 0..2 {
        let message = renderer.render(&scene, &view).unwrap_err().to_string();
        assert!(message.starts_with("material shader \"lava\", line 3: "), "{message}");
    }
    scene.update_material(material, |material| material.shader = Some(shader("out.color.g = 1.0;"))).unwrap();
    assert_color(centre(&renderer.render_linear(&scene, &view).unwrap()), [1.0, 1.0, 0.0]);
    assert!(scene.update_material(material, |material| material.parameters = vec![[0.0; 4]; 9]).is_err());
}
