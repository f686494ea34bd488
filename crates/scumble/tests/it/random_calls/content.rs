//! Random nodes of every kind.

use scumble::glam::{DAffine2, Mat4};
use scumble::*;

use super::Handles;
use super::dice::Dice;

impl Dice {
    pub fn node(&mut self, handles: &Handles) -> Node {
        let mut node = Node::new(self.content(handles)).transform(self.transform());
        node.painter = self.maybe(0.08, Self::painter);
        node.clip = self.maybe(0.08, |dice| dice.path().into());
        node.instances = self.maybe(0.1, |dice| dice.up_to(3, Self::instance));
        node.skin = self.maybe(0.08, |dice| dice.skin(handles));
        node.morph_weights = self.maybe(0.08, |dice| dice.list(1, Self::share)).unwrap_or_default();
        node.tint = self.maybe(0.2, Self::color).unwrap_or(Color::WHITE);
        node.overrides = self.maybe(0.05, |dice| dice.overrides(&handles.materials)).unwrap_or_default();
        self.change_properties(&mut node.properties);
        if matches!(node.content, Content::Sdf(_)) || self.chance(0.05) {
            node = node.effects(self.effects());
        }
        node
    }

    pub fn content(&mut self, handles: &Handles) -> Content {
        let part =
            |dice: &mut Self| Part { mesh: dice.choose(&handles.meshes), material: dice.choose(&handles.materials) };
        match self.rng.u8(..18) {
            0 => Content::Empty,
            16 => self.splats().into(),
            17 => self.volume().into(),
            1 => Node::parts(self.up_to(3, part)).content,
            2 => Node::path(self.path_shape()).content,
            3 => Node::text(self.text()).content,
            4 => self.lines().into(),
            5 => {
                Points::new(self.vertices()).size(self.size()).color(self.color()).alpha_mode(self.alpha_mode()).into()
            }
            6 => Sprite::new(self.texture_ref(&handles.textures))
                .height(self.size())
                .region(self.vec2(), self.vec2())
                .into(),
            7 => self.particles().into(),
            8 => Grid::default().spacing(self.share()).divisions(self.index(9)).width(self.number(1.0, 3.0)).into(),
            9 | 10 => Node::sdf(self.sdf(3), self.choose(&handles.materials)).content,
            11 => Node::light(self.light()).content,
            12 => Node::camera(self.projection()).content,
            _ => Content::Mesh(part(self)),
        }
    }

    pub fn change_properties(&mut self, properties: &mut Properties) {
        match self.rng.u8(..24) {
            0 => properties.visible ^= true,
            1 => properties.enabled ^= true,
            2 if self.chance(0.5) => properties.sectioned ^= true,
            2 => properties.pickable ^= true,
            3 => properties.layers = Some(self.index(4)),
            4 => properties.render_layer = Some(self.choose(&[i16::MIN, -1, 1, i16::MAX])),
            5 => properties.order = Some(self.index(3) as i32),
            6 => properties.sort_bias = Some(self.share()),
            7 => properties.flags = Some(Flags::from_bits_retain(self.index(4) as _)),
            8 => properties.class_label = Some(self.index(4)),
            _ => {}
        }
    }

    pub fn instance(&mut self) -> Instance {
        let mut instance = Instance::new(self.transform()).tint(self.color()).visible(self.chance(0.9));
        instance.class_label = self.maybe(0.3, |dice| dice.index(4));
        instance
    }

    pub fn skin(&mut self, handles: &Handles) -> Skin {
        Skin::new(self.list(2, |dice| (dice.choose(&handles.nodes), Mat4::from_translation(dice.vec3()))))
    }

    pub fn painter(&mut self) -> Painter {
        let opacity = self.maybe(0.4, Self::share).unwrap_or(1.0);
        let painter = Painter::new().opacity(opacity).facing_camera(self.chance(0.2)).in_pixels(self.chance(0.2));
        if self.chance(0.15) { painter.screen([self.share(), self.share()]) } else { painter }
    }

    pub fn effects(&mut self) -> Effects {
        let dimming = self.share();
        let mut effects = Effects::default();
        for effect in [&mut effects.halo, &mut effects.glow, &mut effects.outline] {
            *effect = self.maybe(0.15, |dice| Effect::new(dice.color(), dice.size()));
        }
        effects.when_hidden =
            self.maybe(0.15, |dice| dice.choose(&[WhenHidden::Dim(dimming), WhenHidden::Show])).unwrap_or_default();
        effects.selection = self.maybe(0.15, |dice| SelectionOutline::new(dice.color(), dice.number(1.0, 3.0)));
        effects
    }

    pub fn path(&mut self) -> Path {
        let mut path = Path::builder();
        for _ in 0..self.rng.u8(..6) {
            path = match self.rng.u8(..7) {
                0 => path.move_to(self.dvec2()),
                1 => path.line_to(self.dvec2()),
                2 => path.quad_to(self.dvec2(), self.dvec2()),
                3 => path.cubic_to(self.dvec2(), self.dvec2(), self.dvec2()),
                4 => path.arc(self.dvec2(), self.double(0.0, 1.0), self.double(0.0, 6.0), self.double(-6.0, 6.0)),
                5 => path.arc_to(self.dvec2(), self.double(0.0, 6.0), self.chance(0.5), self.chance(0.5), self.dvec2()),
                _ => path.close(),
            };
        }
        match self.rng.u8(..6) {
            0 => Path::rounded_rect(self.dvec2().abs(), self.double(0.0, 0.3)),
            1 => Path::ellipse(self.dvec2().abs()),
            2 => path.build().transformed(DAffine2::from_scale(self.dvec2())),
            _ => path.build(),
        }
    }

    fn paint(&mut self) -> Paint {
        let gradient = match self.rng.u8(..5) {
            0 => Gradient::linear(self.dvec2(), self.dvec2()),
            1 => Gradient::radial(self.dvec2(), self.double(0.0, 1.0)).spread(GradientSpread::Reflect),
            _ => return self.color().into(),
        };
        let stops = self.up_to(3, |dice| (dice.share(), dice.color()));
        stops.into_iter().fold(gradient, |gradient, (offset, color)| gradient.stop(offset, color)).into()
    }

    fn path_shape(&mut self) -> PathShape {
        let shape = PathShape::new(self.path()).fill(self.paint());
        let stroke = Stroke::new(self.paint(), self.double(0.0, 0.2)).miter_limit(self.double(1.0, 5.0));
        let stroke = stroke.cap(self.choose(&[StrokeCap::Butt, StrokeCap::Round]));
        let stroke = stroke.dashes(self.up_to(2, |dice| dice.double(0.1, 0.4)), self.double(0.0, 1.0));
        if self.chance(0.6) { shape.stroke(stroke) } else { shape }
    }

    fn text(&mut self) -> Text {
        let text = Text::new(self.choose(&["", " ", "Scumble", "a b\n\tc\0", "שלום e\u{301} 🦊", "\u{202e}\u{200d}"]));
        let text = text.size(self.size()).fill(self.paint()).anchor(self.dvec2()).facing_camera(self.chance(0.3));
        let text = if self.chance(0.2) { text.halo(self.color(), self.double(0.01, 0.1)) } else { text };
        let text = text.hide_whole(self.chance(0.1)).avoid_overlap(self.chance(0.1));
        if self.chance(0.3) { text.wrap(self.double(0.0, 2.0)).line_height(self.double(0.5, 2.0)) } else { text }
    }

    fn vertices(&mut self) -> Vertices {
        let count = self.choose(&[0, 1, 2, 4, 4, 4]);
        let vertices = Vertices::new(self.list(count, Self::vec3));
        match self.rng.u8(..4) {
            0 => vertices.with_colors(self.list(count, Self::color)),
            1 => vertices.with_sizes(self.list(count, Self::share)),
            2 => vertices.with_scalars(self.scalars(count)),
            _ => vertices,
        }
    }

    fn lines(&mut self) -> Lines {
        let (vertices, counts) = (self.vertices(), self.list(2, |dice| dice.index(3) as usize));
        let mut lines = match self.rng.u8(..5) {
            0 => Lines::strips(vertices, counts),
            1 => Lines::rings(vertices, counts),
            2 => Lines::pairs(vertices),
            3 => Lines::ring(vertices),
            _ => Lines::strip(vertices),
        };
        lines.dashes = self.maybe(0.3, |dice| Dashes::world(dice.list(2, Self::share)));
        lines.color_map = self.maybe(0.5, Self::color_map);
        lines.width(self.size()).color(self.color()).miter_limit(self.number(1.0, 5.0)).lift(self.share())
    }

    fn particles(&mut self) -> Particles {
        let emitter = Emitter::new(self.double(0.0, 20.0)).lifetime(self.share(), self.number(1.0, 2.0));
        let emitter = emitter.burst(self.double(0.0, 1.0), self.index(9)).velocity(self.vec3()).spread(self.share());
        let mut particles = match self.chance(0.6) {
            true => {
                Particles::emitted(emitter.start(self.double(-2.0, 0.0)).sizes_over_life(self.up_to(3, Self::share)))
            }
            false => Particles::new(self.vertices()),
        };
        particles.trail =
            self.maybe(0.3, |dice| Trail::new(dice.size()).duration(dice.share()).segments(1 + dice.index(4) / 2));
        particles.advance(self.vertices());
        particles.size(self.size()).color(self.color()).alpha_mode(self.alpha_mode())
    }

    pub fn sdf(&mut self, depth: u32) -> Sdf {
        let (a, b) = (self.number(0.2, 0.8), self.number(0.05, 0.2));
        if depth == 0 || self.chance(0.3) {
            return match self.rng.u8(..8) {
                0 => Sdf::sphere(a),
                1 => Sdf::rounded_cuboid([a, a, 0.5], b),
                2 => Sdf::capsule(b, a),
                3 => Sdf::cone(a, b),
                4 => Sdf::torus(a, b),
                5 => Sdf::ellipsoid([a, b, 0.5]),
                6 => Sdf::extrude(Profile::star(3 + self.index(4) / 2, a, b), b),
                _ => Sdf::revolve(Profile::polygon(self.list(3, Self::vec2))),
            };
        }
        let first = self.sdf(depth - 1);
        match self.rng.u8(..10) {
            0 => first.smooth_subtract(self.sdf(depth - 1), b),
            1 => first.intersect(self.sdf(depth - 1)),
            2 => first.smooth_cut(self.vec3(), b, b),
            3 => first.shell(b).round(b),
            4 => first.translated(self.vec3()).rotated(self.rotation()).scaled(a).color(self.color()),
            5 => first.repeat([a; 3], [1 + self.index(3) / 2, 1, 2]).mirror([true, false, false]),
            _ => first.smooth_union(self.sdf(depth - 1).translated(self.vec3()), b),
        }
    }

    fn light(&mut self) -> Light {
        let mut light = match self.rng.u8(..3) {
            0 => Light::directional(self.share()),
            1 => Light::point(self.share()),
            _ => Light::spot(self.share(), self.number(0.0, 0.5), self.number(0.5, 1.5)),
        };
        light.range = self.maybe(0.5, |dice| dice.number(1.0, 4.0));
        light.shadow = self.maybe(0.4, |dice| {
            let shadow = Shadow::new().resolution(64 + dice.index(9) / 2).softness(dice.number(1.0, 3.0));
            shadow.cascades(1 + dice.index(4) / 2).distance(dice.number(1.0, 20.0))
        });
        light.color(self.color())
    }
}
