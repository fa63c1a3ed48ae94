//! The link between a working type and its stored type.

use std::collections::BTreeMap;

/// How a file holds a `W`.
pub trait Stored<W>: Sized {
    fn of(working: &W) -> Self;

    /// `None` if it is no `W`. Whether the parts fit each other is for `validate` to say.
    fn restore(self) -> Option<W>;
}

/// Declares a stored type that has the fields or variants of its working type, each as another
/// stored type. Where the two differ in shape, implement [`Stored`] by hand.
macro_rules! stored {
    ($(#[$meta:meta])* pub struct $name:ident for $working:ty {
        $($(#[$field_meta:meta])* $field:ident: $kind:ty,)*
    }) => {
        $(#[$meta])*
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_meta])* $field: $kind,)*
        }

        impl $crate::store::stored::Stored<$working> for $name {
            fn of(working: &$working) -> Self {
                Self { $($field: $crate::store::stored::Stored::of(&working.$field),)* }
            }

            fn restore(self) -> Option<$working> {
                type Working = $working;
                Some(Working { $($field: $crate::store::stored::Stored::restore(self.$field)?,)* })
            }
        }
    };
    ($(#[$meta:meta])* pub struct $name:ident($kind:ty) for $working:path;) => {
        $(#[$meta])*
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name($kind);

        impl $crate::store::stored::Stored<$working> for $name {
            fn of(working: &$working) -> Self {
                Self($crate::store::stored::Stored::of(&working.0))
            }

            fn restore(self) -> Option<$working> {
                $crate::store::stored::Stored::restore(self.0).map($working)
            }
        }
    };
    ($(#[$meta:meta])* pub enum $name:ident for $working:ty {
        $($(#[$variant_meta:meta])* $variant:ident
            $(($value:ident: $kind:ty))?
            $({ $($(#[$field_meta:meta])* $field:ident: $field_kind:ty),* })?,)*
    }) => {
        $(#[$meta])*
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case", deny_unknown_fields)]
        pub enum $name {
            $($(#[$variant_meta])* $variant
                $(($kind))?
                $({ $($(#[$field_meta])* $field: $field_kind),* })?,)*
        }

        impl $crate::store::stored::Stored<$working> for $name {
            fn of(working: &$working) -> Self {
                type Working = $working;
                match working {
                    $(Working::$variant $(($value))? $({ $($field),* })? => Self::$variant
                        $(($crate::store::stored::Stored::of($value)))?
                        $({ $($field: $crate::store::stored::Stored::of($field)),* })?,)*
                }
            }

            fn restore(self) -> Option<$working> {
                type Working = $working;
                Some(match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => Working::$variant
                        $(($crate::store::stored::Stored::restore($value)?))?
                        $({ $($field: $crate::store::stored::Stored::restore($field)?),* })?,)*
                })
            }
        }
    };
}
pub(super) use stored;

/// Types that are stored as they are, if they pass a test.
macro_rules! plain {
    ($($kind:ty),* => $is_valid:expr) => {$(
        impl Stored<$kind> for $kind {
            fn of(working: &Self) -> Self {
                working.clone()
            }

            fn restore(self) -> Option<Self> {
                Some(self).filter($is_valid)
            }
        }
    )*};
}
plain!(bool, char, u8, u16, u32, u64, usize, [usize; 3], i16, i32, i64, String, serde_json::Value => |_| true);
// JSON has no other numbers. One that may be absent is an `Option`.
plain!(f32, f64 => |number| number.is_finite());

impl<W, S: Stored<W>> Stored<Option<W>> for Option<S> {
    fn of(working: &Option<W>) -> Self {
        working.as_ref().map(S::of)
    }

    fn restore(self) -> Option<Option<W>> {
        self.map_or(Some(None), |stored| stored.restore().map(Some))
    }
}

impl<W, S: Stored<W>> Stored<Box<W>> for Box<S> {
    fn of(working: &Box<W>) -> Self {
        Self::new(S::of(working))
    }

    fn restore(self) -> Option<Box<W>> {
        S::restore(*self).map(Box::new)
    }
}

impl<W, S: Stored<W>> Stored<Vec<W>> for Vec<S> {
    fn of(working: &Vec<W>) -> Self {
        working.iter().map(S::of).collect()
    }

    fn restore(self) -> Option<Vec<W>> {
        self.into_iter().map(S::restore).collect()
    }
}

impl<W, S: Stored<W>> Stored<BTreeMap<String, W>> for BTreeMap<String, S> {
    fn of(working: &BTreeMap<String, W>) -> Self {
        let entry = |(name, value): (&String, &W)| (name.clone(), S::of(value));
        working.iter().map(entry).collect()
    }

    fn restore(self) -> Option<BTreeMap<String, W>> {
        let entry = |(name, value): (String, S)| Some((name, value.restore()?));
        self.into_iter().map(entry).collect()
    }
}

impl<V, W, R: Stored<V>, S: Stored<W>> Stored<(V, W)> for (R, S) {
    fn of((first, second): &(V, W)) -> Self {
        (R::of(first), S::of(second))
    }

    fn restore(self) -> Option<(V, W)> {
        Some((self.0.restore()?, self.1.restore()?))
    }
}
