//! What lattice noise needs of its numbers, so that it is written once for vectors and for single samples.

use std::ops::{Add, BitXor, Mul, Shr, Sub};

use super::vector::{Floats, Words};

const SIGN: u32 = 1 << 31;

/// An `f32`, or a vector of them.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f32) -> Self;
    fn magnitude(self) -> Self;
}

/// A `u32`, or a vector of them.
pub trait Hash: Copy + BitXor<Output = Self> + Shr<u32, Output = Self> {
    type Real: Real;

    fn of(value: u32) -> Self;
    /// Wraps round.
    fn times(self, factor: u32) -> Self;
    /// Wraps round.
    fn plus(self, other: Self) -> Self;
    fn to_signed(self) -> Self::Real;
    /// `value`, negated if the top bit is set.
    fn sign_onto(self, value: Self::Real) -> Self::Real;
}

impl Real for Floats {
    #[inline(always)]
    fn of(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
}

impl Hash for Words {
    type Real = Floats;

    #[inline(always)]
    fn of(value: u32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self * factor
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn to_signed(self) -> Floats {
        self.signed()
    }

    #[inline(always)]
    fn sign_onto(self, value: Floats) -> Floats {
        value ^ Floats::from_bits(self & SIGN)
    }
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
}

impl Hash for u32 {
    type Real = f32;

    #[inline(always)]
    fn of(value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn times(self, factor: u32) -> Self {
        self.wrapping_mul(factor)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn to_signed(self) -> f32 {
        self as i32 as f32
    }

    #[inline(always)]
    fn sign_onto(self, value: f32) -> f32 {
        f32::from_bits(value.to_bits() ^ (self & SIGN))
    }
}
