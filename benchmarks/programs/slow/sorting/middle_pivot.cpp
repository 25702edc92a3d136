#include <bits/stdc++.h>
using namespace std;

int a[200000];

void quicksort(int low, int high) {
    if (low >= high) return;
    int pivot = a[(low + high) / 2], i = low, j = high;
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) swap(a[i++], a[j--]);
    }
    quicksort(low, j);
    quicksort(i, high);
}

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i);
    quicksort(0, n - 1);
    printf("%d\n", a[n / 2]);
}
