! Whole-file mode on each kind of Fortran array.
! { dg-compare fast -levels {-O0 {-O3 -g}} -threads 2 }
! { dg-options "-fplugin-arg-polyplug-auto -fplugin-arg-polyplug-dispatch=no" }
module kernels
  implicit none
contains
  subroutine explicit_shape(m, n, ld, a, b, c)
    integer, intent(in) :: m, n, ld
    real(8), intent(in) :: a(ld, *), b(ld, n)
    real(8), intent(inout) :: c(ld, n)
    integer :: i, j, k
    do i = 1, m ! { dg-optimized "polyplug" }
      do j = 1, n
        do k = 1, n
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine assumed_shape(a, b)
    real(8), intent(in) :: a(0:, :)
    real(8), intent(inout) :: b(:, :)
    integer :: i, j
    do i = size(b, 1) - 1, 1, -1 ! { dg-optimized "polyplug" }
      do j = 2, ubound(b, 2)
        b(i, j) = b(i, j - 1) + max(a(i, j), abs(a(i - 1, j)))
      end do
    end do
  end subroutine

  subroutine array_syntax(steps, u, v)
    integer, value :: steps
    real(8), allocatable, intent(inout) :: u(:, :), v(:, :)
    integer :: t, n
    n = size(u, 1)
    do t = 1, steps ! { dg-optimized "polyplug" }
      v(2:n - 1, 2:n - 1) = 0.5d0 * (u(1:n - 2, 2:n - 1) + u(2:n - 1, 3:n))
      u(2:n - 1, 2:n - 1) = v(2:n - 1, 2:n - 1)
    end do
  end subroutine

  subroutine strides(n, z)
    integer, intent(in) :: n
    complex(8), intent(inout) :: z(n, n)
    integer :: i, j
    do j = 1, n, 2 ! { dg-optimized "polyplug" }
      do i = n, j, -3
        z(i, j) = z(i, j) * (0.5d0, 2d0) + i
      end do
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: ld = 23
  integer, volatile :: n = 19
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  complex(8) :: z(ld * ld) = (1d0, 0.25d0)
  allocate (a(ld, ld), b(ld, ld), c(ld, ld))
  call random_init(.true., .true.)
  call random_number(a)
  call random_number(b)
  call random_number(c)
  call explicit_shape(n + 2, n, ld, a, b, c)
  call assumed_shape(a, c)
  call assumed_shape(a(2:, :), b(:n, :n))
  call array_syntax(3, a, b)
  call strides(n, z)
  print '(4z17)', a, b, c, z
end program
