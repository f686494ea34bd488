//! The macro behind the plainest builders.

/// Builders that set the field of the same name.
macro_rules! setters {
    ($type:ident: $($field:ident: $argument:ty),* $(,)?) => {
        impl $type {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $field(mut self, $field: $argument) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*
        }
    };
}
