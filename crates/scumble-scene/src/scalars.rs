//! Named numbers on points, vertices and faces, such as a laser scan's intensities.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

/// Numbers in the type that they are kept in. A `Vec` of any of these types converts into it.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum ScalarValues {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

macro_rules! values_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<Vec<$type>> for ScalarValues {
            fn from(values: Vec<$type>) -> Self {
                Self::$variant(values)
            }
        }
    )*};
}

values_from!(u8 => U8, u16 => U16, f32 => F32, f64 => F64);

/// Evaluates an expression for the `Vec` of whichever type.
macro_rules! of_any {
    ($values:expr, |$list:ident| $result:expr) => {
        match $values {
            ScalarValues::U8($list) => $result,
            ScalarValues::U16($list) => $result,
            ScalarValues::F32($list) => $result,
            ScalarValues::F64($list) => $result,
        }
    };
}

impl Default for ScalarValues {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

/// Values are compared by their bits, so that a NaN equals itself.
impl PartialEq for ScalarValues {
    fn eq(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && self.as_bytes() == other.as_bytes()
    }
}

impl Eq for ScalarValues {}

impl ScalarValues {
    /// How many there are.
    pub fn len(&self) -> usize {
        of_any!(self, |list| list.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The one at an index.
    #[allow(clippy::useless_conversion, reason = "one of the types is f64")]
    pub fn get(&self, index: usize) -> Option<f64> {
        of_any!(self, |list| list.get(index).map(|&value| value.into()))
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.len()).map(|index| self.get(index).unwrap_or(f64::NAN))
    }

    /// The least and the greatest that are finite, and the least that is positive. Those that there are none of are infinite.
    pub(crate) fn extremes(&self) -> [f64; 3] {
        const NONE: [f64; 3] = [f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY];
        let both = |a: [f64; 3], b: [f64; 3]| [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2])];
        let own = |it: f64| if it.is_finite() { [it, it, if it > 0.0 { it } else { f64::INFINITY }] } else { NONE };
        #[allow(clippy::useless_conversion, reason = "one of the types is f64")]
        let all =
            of_any!(self, |list| list.par_iter().with_min_len(1 << 18).map(|&it| own(it.into())).reduce(|| NONE, both));
        all
    }

    /// Their memory.
    #[doc(hidden)]
    pub fn as_bytes(&self) -> &[u8] {
        of_any!(self, |list| bytemuck::cast_slice(list))
    }

    /// Adds one. If their type cannot hold it exactly, they all take the next that can.
    #[doc(hidden)]
    pub fn push(&mut self, value: f64) {
        match self {
            Self::U8(list) if f64::from(value as u8) == value => return list.push(value as u8),
            Self::U16(list) if f64::from(value as u16) == value => return list.push(value as u16),
            Self::F32(list) if f64::from(value as f32) == value || value.is_nan() => return list.push(value as f32),
            Self::F64(list) => return list.push(value),
            Self::U8(list) => *self = Self::U16(list.iter().map(|&it| it.into()).collect()),
            Self::U16(list) => *self = Self::F32(list.iter().map(|&it| it.into()).collect()),
            Self::F32(list) => *self = Self::F64(list.iter().map(|&it| it.into()).collect()),
        }
        self.push(value);
    }
}

/// They take the smallest type that holds them all exactly.
impl FromIterator<f64> for ScalarValues {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        let mut values = Self::default();
        numbers.into_iter().for_each(|number| values.push(number));
        values
    }
}

/// A named number for each point, vertex or face. One past the end of the values has none. Clones share their memory.
///
/// ```
/// # use scumble_scene::*;
/// let vertices = Vertices::new([[0.0; 3], [1.0; 3]]).with_scalars(Scalars::new("class", vec![2u8, 6]));
/// assert_eq!(vertices.scalars()[0].values().get(1), Some(6.0));
/// ```
#[derive(Debug, Clone)]
pub struct Scalars {
    name: Arc<str>,
    values: Arc<ScalarValues>,
    extremes: Arc<OnceLock<[f64; 3]>>,
}

impl PartialEq for Scalars {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.values == other.values
    }
}

impl Eq for Scalars {}

impl Scalars {
    /// Values under a name.
    pub fn new(name: impl AsRef<str>, values: impl Into<ScalarValues>) -> Self {
        Self { name: name.as_ref().into(), values: Arc::new(values.into()), extremes: Arc::default() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its values.
    pub fn values(&self) -> &ScalarValues {
        &self.values
    }

    /// The least and the greatest of its finite values, if it has any.
    pub fn range(&self) -> Option<[f64; 2]> {
        let [least, greatest, _] = self.extremes();
        least.is_finite().then_some([least, greatest])
    }

    /// As [`ScalarValues::extremes`].
    pub(crate) fn extremes(&self) -> [f64; 3] {
        // A thread that waited for another's work might hold up that very work.
        self.extremes.get().copied().unwrap_or_else(|| {
            let found = self.values.extremes();
            *self.extremes.get_or_init(|| found)
        })
    }

    /// The values at some indices, under the same name. Those that are missing are NaN.
    #[must_use]
    #[doc(hidden)]
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let values = indices.into_iter().map(|index| self.values.get(index).unwrap_or(f64::NAN));
        Self::new(&self.name, values.collect::<ScalarValues>())
    }

    /// Puts it into a list, in place of any with its name.
    pub(crate) fn put_into(self, list: &mut Vec<Self>) {
        match list.iter_mut().find(|own| own.name == self.name) {
            Some(own) => *own = self,
            None => list.push(self),
        }
    }

    /// Adds the values of `more` to those of the same names in `list`, from the index `start` on. Gaps are NaN.
    pub(crate) fn append(list: &mut Vec<Self>, start: usize, more: &[Self]) {
        for added in more {
            let place = list.iter().position(|own| own.name == added.name).unwrap_or_else(|| {
                list.push(Self::new(&added.name, ScalarValues::default()));
                list.len() - 1
            });
            list[place].extremes = Arc::default();
            let values = Arc::make_mut(&mut list[place].values);
            of_any!(&mut *values, |list| list.truncate(start));
            (values.len()..start).for_each(|_| values.push(f64::NAN));
            added.values.iter().for_each(|value| values.push(value));
        }
    }
}
