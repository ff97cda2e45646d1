"""What every other package needs: errors, limits, the machine, wording, and exact arithmetic on arrays."""
