//! Random views and settings.

use scumble::*;

use super::dice::Dice;

impl Dice {
    pub fn projection(&mut self) -> Projection {
        let mut projection = match self.rng.u8(..5) {
            0 => Projection::orthographic(self.number(2.0, 6.0)),
            1 => {
                let [fx, fy, cx, cy] = [(); 4].map(|()| self.double(10.0, 30.0));
                Projection::intrinsics(Intrinsics::new(fx, fy, cx, cy, [1 + self.index(40) / 2, 24]))
            }
            _ => Projection::perspective(self.number(0.5, 1.2)),
        };
        projection.near = self.maybe(0.2, Self::share);
        projection.far = self.maybe(0.2, |dice| dice.number(3.0, 9.0));
        projection
    }

    pub fn view(&mut self, scene: &Scene) -> View {
        let size = self.choose(&[[33, 24], [33, 24], [20, 17], [40, 30]]);
        let size = size.map(|side| if self.wild() { self.choose(&[0, 1, 1 << 20, u32::MAX]) } else { side });
        let camera =
            Camera::look_at(self.dvec3() * 4.0, self.dvec3() * 0.2, self.dvec3()).with_projection(self.projection());
        let mut view = View::new(if self.chance(0.3) { camera.framing_scene(scene, size) } else { camera }, size);
        view.msaa = self.choose(&[Msaa::Off, Msaa::X4]);
        for _ in 0..self.rng.u8(..4) {
            match self.rng.u8(..25) {
                18 | 19 => view = self.guide(view),
                20 | 21 => {
                    let drawing = Drawing::new(self.choose(&[
                        DrawingStyle::Shaded,
                        DrawingStyle::HiddenLine,
                        DrawingStyle::XRay,
                    ]));
                    view.drawing = Some(drawing.angle(self.share()).width(self.number(0.5, 3.0)));
                }
                22 => view.ground = Some(Ground::default().opacity(self.share())),
                23 => (view.quality, view.supersampling) = (self.index(3), self.index(3)),
                24 => view = view.dimension(Dimension::Angle([(); 3].map(|()| self.dvec3()))),
                0 => view.background = self.color(),
                1 | 13 => view.transparency = self.choose(&[Transparency::Weighted, Transparency::Exact]),
                2 => view.opaque_sort = self.choose(&[OpaqueSort::Submission, OpaqueSort::FrontToBack]),
                3 => view.blended_sort = self.choose(&[BlendedSort::Submission, BlendedSort::StateThenDepth]),
                4 => (view.scale_factor, view.origin) = (self.number(1.0, 2.0), [self.index(9), self.index(9)]),
                5 => (view.exposure, view.light_scale) = (self.share(), self.share()),
                6 => (view.glass_layers, view.refraction) = (self.index(5), self.chance(0.5)),
                7 => (view.layers, view.depth_clearing_layers) = (self.index(4), vec![1, 1, i16::MIN]),
                8 => (view.batching, view.culling, view.lod) = (self.chance(0.5), self.chance(0.5), self.chance(0.5)),
                9 => view = view.ambient_occlusion(AmbientOcclusion::new().radius(self.share()).strength(self.share())),
                10 => {
                    view.sections =
                        self.up_to(3, |dice| Section::new(dice.dvec3(), dice.dvec3()).corner(dice.chance(0.5)))
                }
                11 => {
                    let environment =
                        Environment::panorama(self.texture()).unwrap_or(Environment::uniform(self.color()));
                    let environment = environment.rotation(self.rotation()).intensity(self.share());
                    view = view.environment(environment.skybox(self.chance(0.5)).skybox_blur(self.share()));
                }
                12 => view = view.metered(scene),
                14 => {
                    view.highlights = vec![Highlight::new(
                        scene.nodes().step_by(3),
                        SelectionOutline::new(self.color(), self.share()),
                    )]
                }
                15 => {
                    view.diagnostic =
                        Some(self.choose(&[Diagnostic::DrawCalls, Diagnostic::Overdraw, Diagnostic::Depth]))
                }
                16 if !scene.is_empty() => view.visibility = self.visibility(&Vec::from_iter(scene.nodes())),
                _ => view.order_below_depth = true,
            }
        }
        view
    }

    pub fn settings(&mut self) -> Settings {
        Settings::default()
            .core_only(self.chance(0.25))
            .draw_path(self.choose(&[DrawPath::Auto, DrawPath::Indirect]))
            .raster_path(self.choose(&[RasterPath::Auto, RasterPath::Compute]))
            .small_size(self.number(8.0, 96.0))
            .fragment_budget(
                self.number(1.0, 12.0),
                if self.wild() { self.choose(&[0, 100, u64::MAX]) } else { 1 << 20 },
            )
            .profile(self.chance(0.2))
    }
}
