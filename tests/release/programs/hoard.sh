head -c 200000000 /dev/zero | tail
