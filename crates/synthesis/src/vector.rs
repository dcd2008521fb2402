//! Vectors on a lattice.

/// East and south.
pub(crate) type Vector = [f32; 2];

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline]
pub(crate) fn length(vector: Vector) -> f32 {
    dot(vector, vector).sqrt()
}

/// The unit vector in the same direction, or east if there is none.
#[inline]
pub(crate) fn direction(vector: Vector) -> Vector {
    let length = length(vector);
    if length > 1e-9 { vector.map(|part| part / length) } else { [1.0, 0.0] }
}

/// Two perpendicular unit vectors: a rotation, which may also mirror.
#[derive(Clone, Copy)]
pub(crate) struct Axes {
    pub first: Vector,
    /// 1 if the second axis is clockwise from the first, and -1 if it is mirrored.
    pub handedness: f32,
}

impl Axes {
    /// Axes of which the first points up a `gradient`.
    #[inline]
    pub fn uphill(gradient: Vector, handedness: f32) -> Self {
        Self { first: direction(gradient), handedness }
    }

    #[inline]
    pub fn second(self) -> Vector {
        [-self.handedness * self.first[1], self.handedness * self.first[0]]
    }

    /// The vector that has these coordinates along the axes.
    #[inline]
    pub fn apply(self, [along, across]: Vector) -> Vector {
        let second = self.second();
        [0, 1].map(|axis| along * self.first[axis] + across * second[axis])
    }

    /// The coordinates of a vector along the axes.
    #[inline]
    pub fn measure(self, vector: Vector) -> Vector {
        [dot(vector, self.first), dot(vector, self.second())]
    }

    /// The axes that apply `inner`, and then these.
    #[inline]
    pub fn after(self, inner: Self) -> Self {
        Self { first: self.apply(inner.first), handedness: self.handedness * inner.handedness }
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self { first: self.measure([1.0, 0.0]), ..self }
    }

    /// The axes, turned by twice the angle whose tangent is `half_tangent`.
    #[inline]
    pub fn turned(self, half_tangent: f32) -> Self {
        let square = half_tangent * half_tangent;
        let turn = [1.0 - square, 2.0 * half_tangent].map(|part| part / (1.0 + square));
        Self { first: self.apply(turn), ..self }
    }
}
