class Answer {
    public static void main(String[] arguments) {
        System.out.println(System.getProperty("answer"));
    }
}
