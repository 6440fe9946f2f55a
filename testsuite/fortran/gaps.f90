! A section with gaps in its first dimension runs the original nest.
! { dg-compare fallback -reason "not contiguous" -regions 2 -levels -O2 -threads 2 }
! { dg-options "-fplugin-arg-polyplug-auto -fplugin-arg-polyplug-dispatch=no" }
module kernels
  implicit none
contains
  subroutine assumed_shape(a)
    real(8), intent(inout) :: a(:, :)
    integer :: i, j
    do i = 1, size(a, 1)
      do j = 2, size(a, 2)
        a(i, j) = a(i, j) + a(i, j - 1)
      end do
    end do
  end subroutine

  subroutine through_pointer(n, p)
    integer, intent(in) :: n
    real(8), pointer, intent(in) :: p(:, :)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        p(i, j) = p(i, j) * i
      end do
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  type pair
    real(8) :: x, y
  end type
  real(8), target :: a(12, 12)
  type(pair), target :: pairs(6, 6) = pair(1, 2)
  real(8), pointer :: p(:, :)
  call random_init(.true., .true.)
  call random_number(a)
  call assumed_shape(a)
  call assumed_shape(a(12:1:-2, :))
  p => a
  call through_pointer(12, p)
  p => a(1:12:3, 2:)
  call through_pointer(4, p)
  p => pairs%y
  call through_pointer(6, p)
  print '(4z17)', a, pairs
end program
