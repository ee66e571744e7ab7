import java.util.*;
import java.util.function.*;

/** Prints a number that overflows, and then one for each place where a long must not replace an int. */
public class Main {
    static final int ONE = 1;

    static class Box implements Comparable<Box> {
        int size;
        Box(int size) { this.size = size; }
        int size() { return size; }
        public int compareTo(Box other) { return size - other.size; }
    }

    static String kind(int value) { return "int"; }
    static String kind(long value) { return "long"; }
    static int twice(int value) { return value + value; }

    public static void main(String[] arguments) {
        int n = new Scanner(System.in).nextInt(), cells[] = new int[ONE + 1];
        var square = n;
        square *= n;
        cells[ONE] = twice(n);
        long cube = (1L * n * n) * n % 1000000007;
        System.out.printf("%d %d %d%n", square, cells[1], cube);

        int index = 0, bits = -1, count = 0;
        List<Integer> list = new ArrayList<>(Arrays.asList(5, 0));
        list.remove(index);
        Map<Integer, String> names = new HashMap<>();
        names.put(0, "found");
        for (; bits != 0; bits >>>= 1) count++;
        Consumer<Box> grow = box -> box.size += 2;
        Box box = new Box(count);
        grow.accept(box);
        ToIntFunction<Box> size = Box::size;
        switch (index + 1) {
            case ONE:
                System.out.println(list + " " + names.get(index) + " " + size.applyAsInt(box) + " " + kind(index));
        }
        System.out.println((char) ('a' + index) + " " + ((index - 1) >>> 28) + " " + box.compareTo(new Box(4)));
    }
}
