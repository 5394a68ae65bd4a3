# Exits with 10 if an AMD kernel uses more of `metric` than `budget`. It reads the IR after
# executable-targets, which has the dynamic shared memory, and then the kernels' assembly.

function symbol(name) { gsub(/^@|['"]|[( ].*/, "", name); gsub(/[^A-Za-z0-9_]/, "_", name); return name }

/hal\.executable\.export / { exported = symbol(substr($0, index($0, "@"))) }
match($0, /workgroup_local_memory = [0-9]+/) { dynamic[exported] = substr($0, RSTART + 25, RLENGTH - 25) }

$1 == ".name:" { kernel = symbol($2) }
$1 == ".group_segment_fixed_size:" { uses["shared-memory"] = $2 }
$1 == ".private_segment_fixed_size:" { uses["scratch"] = $2 }
$1 == ".vgpr_count:" { uses["registers"] = $2 }
$1 ~ /^\.[sv]gpr_spill_count:/ { uses["spills"] += $2 }
# The last key of a kernel's metadata.
$1 == ".wavefront_size:" {
  uses["shared-memory"] += dynamic[kernel]
  print metric ": kernel " kernel " uses " uses[metric] + 0 "; the limit is " budget
  over += uses[metric] + 0 > budget + 0
  uses["spills"] = 0
  kernels++
}

END { exit over ? 10 : !kernels }
