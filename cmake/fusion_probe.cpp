// A complex multiply on interleaved data. With contraction off, its assembly must hold no fused instruction.
void multiply(double* __restrict c, const double* __restrict a, const double* __restrict b, long n) {
    for (long i = 0; i < 2 * n; i += 2) {
        c[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
        c[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
    }
}
