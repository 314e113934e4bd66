//! The finite field of q elements, for a small prime power q.

/// The prime of which `q` is a power, if there is one.
pub(super) fn characteristic(q: usize) -> Option<usize> {
    let prime = (2..=q).find(|&p| q.is_multiple_of(p))?;
    (prime.pow(q.ilog(prime)) == q).then_some(prime)
}

/// An element is a polynomial modulo the prime, whose coefficients are its digits in that base.
pub(super) struct FiniteField {
    prime: usize,
    /// The powers of a generator: every element but 0, once.
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

impl FiniteField {
    /// Tries each rule x^k = `tail` until the powers of x run through all q - 1 elements other
    /// than 0. Each of them then has an inverse, so the ring is a field.
    pub fn new(q: usize) -> Self {
        let prime = characteristic(q).expect("the size of a field is a prime power");
        let mut field = Self {
            prime,
            powers: Vec::new(),
            logarithms: vec![0; q],
        };
        let cycle = |tail: usize| {
            let times_x = |a: usize| {
                let carry = a * prime / q;
                (0..carry).fold(a * prime % q, |sum, _| field.add(sum, tail))
            };
            let powers = std::iter::successors(Some(1), |&a| Some(times_x(a)).filter(|&b| b != 1));
            Some(powers.take(q).collect::<Vec<_>>()).filter(|powers| powers.len() == q - 1)
        };
        field.powers = (1..q).find_map(cycle).expect("a primitive polynomial");
        for (exponent, &power) in field.powers.iter().enumerate() {
            field.logarithms[power] = exponent;
        }
        field
    }

    pub fn add(&self, mut a: usize, mut b: usize) -> usize {
        let (mut sum, mut place) = (0, 1);
        while a > 0 || b > 0 {
            sum += (a + b) % self.prime * place;
            (a, b, place) = (a / self.prime, b / self.prime, place * self.prime);
        }
        sum
    }

    pub fn multiply(&self, a: usize, b: usize) -> usize {
        if a == 0 || b == 0 {
            return 0;
        }
        self.powers[(self.logarithms[a] + self.logarithms[b]) % self.powers.len()]
    }
}
