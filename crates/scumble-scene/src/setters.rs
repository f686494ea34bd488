//! The macros behind the plainest builders and getters.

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

/// Getters for builders whose fields are private.
macro_rules! getters {
    ($type:ident, |$own:ident| $($name:ident for $builder:ident: $result:ty = $value:expr),* $(,)?) => {
        impl $type {
            $(
                #[doc = concat!("What [`", stringify!($builder), "`](Self::", stringify!($builder), ") has set.")]
                pub fn $name(&self) -> $result {
                    let $own = self;
                    $value
                }
            )*
        }
    };
}
