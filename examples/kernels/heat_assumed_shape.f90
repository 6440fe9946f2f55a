! Heat diffusion on a plate, then the Gram matrix of its rows.
! Assumed-shape arrays, array syntax and a textbook product, for the whole-file option.
! It prints what kernel.h prints.
! { dg-options "-fplugin-arg-polyplug-auto" }
module plate
  implicit none
contains
  subroutine diffuse(steps, u, v)
    integer, intent(in) :: steps
    real(8), intent(inout) :: u(:, :), v(:, :)
    integer :: t, m, n
    m = size(u, 1)
    n = size(u, 2)
    do t = 1, steps
      v(2:m - 1, 2:n - 1) = 0.25d0 * (u(1:m - 2, 2:n - 1) + u(3:m, 2:n - 1) &
                                      + u(2:m - 1, 1:n - 2) + u(2:m - 1, 3:n))
      u(2:m - 1, 2:n - 1) = 0.5d0 * (u(2:m - 1, 2:n - 1) + v(2:m - 1, 2:n - 1))
    end do
  end subroutine

  subroutine gram(m, n, u, g)
    integer, intent(in) :: m, n
    real(8), intent(in) :: u(m, n)
    real(8), intent(out) :: g(m, m)
    integer :: i, j, k
    do i = 1, m
      do j = 1, m
        g(i, j) = 0
        do k = 1, n
          g(i, j) = g(i, j) + u(i, k) * u(j, k)
        end do
      end do
    end do
  end subroutine
end module

program main
  use iso_fortran_env, only: error_unit, int64
  use plate
  implicit none
  real(8), allocatable :: u(:, :), v(:, :), g(:, :)
  character(8) :: argument
  integer :: m, n, i, j
  integer(int64) :: started, stopped, rate, hash
  real(8) :: total

  call get_command_argument(1, argument)
  m = merge(37, 701, argument == 'small')
  n = merge(29, 903, argument == 'small')
  allocate (u(m, n), v(m, n), g(m, m), source=0d0)
  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(u)

  call system_clock(started, rate)
  call diffuse(merge(5, 200, argument == 'small'), u, v)
  call gram(m, n, u, g)
  call system_clock(stopped)

  hash = 0
  total = 0
  do j = 1, m
    do i = 1, m
      hash = ieor(ishftc(hash, 7), transfer(g(i, j), hash))
      total = total + abs(g(i, j)) * (1 + mod(i + j, 61))
    end do
  end do
  print '(a, z16.16, /, a, es24.17)', 'hash ', hash, 'sum ', total
  write (error_unit, '(a, f12.6)') 'seconds ', real(stopped - started, 8) / rate
end program
