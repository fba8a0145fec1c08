/** The programs that can be run by name. */

const triangle = `
# A node's output is 1 if it is in a triangle.
version 1
pebbles me a b
clock 4

        first me
node:   first a
pair:   look me a   else nexta
        first b
third:  look a b    else nextb
        look b me   else nextb
        output me 1 then nextme
nextb:  right b     then third
nexta:  right a     then pair
nextme: right me    then node
        commit
`;

const bipartite = `
# Every node's output is 1 if its component is bipartite.
# Symbols: 0 has no colour yet; 1 and 2 are the colours; 3 and 4 the same, once spread.
version 1
pebbles p q
clock 4

        first p
        write p 1
find:   read p 1   then red
        read p 2   then blue
        right p    then find else yes

red:    write p 3
        first q
red1:   look p q   else red2
        read q 1   then no
        read q 0   else red2
        write q 2
red2:   right q    then red1 else again

blue:   write p 4
        first q
blue1:  look p q   else blue2
        read q 2   then no
        read q 0   else blue2
        write q 1
blue2:  right q    then blue1
again:  first p    then find

yes:    last p
tell:   output p 1
        left p     then tell
no:     commit
`;

export const BUILT_IN: ReadonlyMap<string, string> = new Map(
  Object.entries({ triangle, bipartite }),
);
