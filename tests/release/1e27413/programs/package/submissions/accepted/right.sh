#!/bin/sh
read -r _
read -r values
echo $(($(echo "$values" | tr ' ' +)))
