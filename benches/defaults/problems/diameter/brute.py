n = int(input())
distance = [[0 if i == j else n for j in range(n)] for i in range(n)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    distance[u - 1][v - 1] = distance[v - 1][u - 1] = 1
for k in range(n):
    for i in range(n):
        for j in range(n):
            distance[i][j] = min(distance[i][j], distance[i][k] + distance[k][j])
print(max(map(max, distance)))
