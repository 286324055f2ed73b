//! SIMD vectors, with only the operations that round alike on every processor.
//!
//! Heights must be the same bits everywhere, so nothing here fuses a multiply with an add, estimates a reciprocal or
//! mixes lanes. The number of lanes therefore changes only the speed.

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Shl, Shr, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
#[cfg(target_arch = "wasm32")]
use wide::{f32x4 as F32s, f64x4 as F64s, u32x4 as U32s};
#[cfg(not(target_arch = "wasm32"))]
use wide::{f32x8 as F32s, f64x8 as F64s, u32x8 as U32s};

/// Samples in one vector.
pub const LANES: usize = size_of::<F32s>() / size_of::<f32>();

/// Spelled out, because a build optimised for size fills `[lane; LANES]` in a loop through memory, ten times slower.
#[inline(always)]
pub const fn repeat<T: Copy>(lane: T) -> [T; LANES] {
    #[cfg(target_arch = "wasm32")]
    return [lane, lane, lane, lane];
    #[cfg(not(target_arch = "wasm32"))]
    [lane, lane, lane, lane, lane, lane, lane, lane]
}

/// Spelled out for the same reason.
#[inline(always)]
pub fn each_lane<T>(of: impl Fn(usize) -> T) -> [T; LANES] {
    #[cfg(target_arch = "wasm32")]
    return [of(0), of(1), of(2), of(3)];
    #[cfg(not(target_arch = "wasm32"))]
    std::array::from_fn(of)
}

/// Declares a vector and its operators, each of which also takes one number for all lanes.
macro_rules! vector {
    ($(#[$doc:meta])* $name:ident($inner:ident of $lane:ident): $($trait:ident::$method:ident),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name($inner);

        impl $name {
            #[inline(always)]
            pub const fn splat(lane: $lane) -> Self {
                Self::from_array(repeat(lane))
            }

            #[inline(always)]
            pub const fn from_array(lanes: [$lane; LANES]) -> Self {
                Self($inner::from_array(lanes))
            }

            #[inline(always)]
            pub fn as_array(&self) -> &[$lane; LANES] {
                self.0.as_array()
            }
        }

        $(impl $trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $trait<$lane> for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: $lane) -> Self {
                self.$method(Self::splat(other))
            }
        })+
    };
}

vector! {
    /// Numbers, or masks whose lanes are all ones or all zeros.
    Floats(F32s of f32): Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand, BitXor::bitxor
}

vector! {
    /// Integers that wrap round.
    Words(U32s of u32): Add::add, Sub::sub, Mul::mul, BitAnd::bitand, BitOr::bitor, BitXor::bitxor
}

vector! {
    /// Coordinates, which need double precision.
    Doubles(F64s of f64): Add::add, Sub::sub, Mul::mul, Div::div
}

impl Doubles {
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    #[inline(always)]
    pub fn widened(floats: Floats) -> Self {
        Self::from_array(each_lane(|lane| floats.as_array()[lane].into()))
    }

    #[inline(always)]
    pub fn narrowed(self) -> Floats {
        Floats::from_array(each_lane(|lane| self.as_array()[lane] as f32))
    }

    /// The low 32 bits of each.
    #[inline(always)]
    pub fn low_bits(self) -> Words {
        Words::from_array(each_lane(|lane| self.as_array()[lane].to_bits() as u32))
    }
}

/// Forwards methods of `Floats` to the vector within.
macro_rules! forward {
    ($($name:ident($($argument:ident),*) = $inner:ident;)+) => {
        impl Floats {
            $(#[inline(always)]
            pub fn $name(self $(, $argument: Self)*) -> Self {
                Self(self.0.$inner($($argument.0),*))
            })+
        }
    };
}

// Processors disagree on `min` and `max` only for NaN and for the sign of zero.
forward! {
    abs() = abs;
    sqrt() = sqrt;
    min(other) = fast_min;
    max(other) = fast_max;
    below(other) = simd_lt;
    above(other) = simd_gt;
    select(if_set, if_clear) = select;
}

impl Floats {
    #[inline(always)]
    pub fn to_bits(self) -> Words {
        Words(self.0.to_bits())
    }

    #[inline(always)]
    pub fn from_bits(bits: Words) -> Self {
        Self(F32s::from_bits(bits.0))
    }

    /// A bit for each lane of a mask.
    #[inline(always)]
    pub fn lanes_set(self) -> u32 {
        self.0.to_bitmask()
    }
}

impl Words {
    /// Each read as a signed integer.
    #[inline(always)]
    pub fn signed(self) -> Floats {
        Floats(self.0.cast_signed().round_float())
    }

    /// Whether any bit is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.equals(0).lanes_set() != (1 << LANES) - 1
    }

    #[inline(always)]
    pub fn equals(self, other: u32) -> Floats {
        Floats::from_bits(Self(self.0.simd_eq(Self::splat(other).0)))
    }
}

/// Declares operators from their bodies.
macro_rules! operators {
    ($($trait:ident for $name:ident $(-> $output:ty)?: fn $method:ident $arguments:tt $body:block)+) => {
        $(impl $trait for $name {
            $(type Output = $output;)?
            #[inline(always)]
            fn $method $arguments $(-> $output)? $body
        })+
    };
}

operators! {
    Neg for Floats -> Self: fn neg(self) { self ^ -0.0 }
    AddAssign for Floats: fn add_assign(&mut self, other: Self) { *self = *self + other }
    SubAssign for Floats: fn sub_assign(&mut self, other: Self) { *self = *self - other }
    MulAssign for Floats: fn mul_assign(&mut self, other: Self) { *self = *self * other }
}

impl Shl<u32> for Words {
    type Output = Self;
    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(self.0 << bits)
    }
}

impl Shr<u32> for Words {
    type Output = Self;
    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(self.0 >> bits)
    }
}
